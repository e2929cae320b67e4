"""Bootstrap intervals. Every score here is a ratio of two sums over units, such as words."""

import numpy as np


def ratio_interval(
    numerators: np.ndarray, denominators: np.ndarray, resamples: int, rng: np.random.Generator
) -> tuple[float, float]:
    """The middle 95% of sum(numerators) / sum(denominators), with the units drawn again."""
    # Equal units are drawn together, so 50,000 words cost little more than their few kinds.
    units, counts = np.unique(np.c_[numerators, denominators], axis=0, return_counts=True)
    n = int(counts.sum())
    step = max(1, 2_000_000 // len(units))
    sums = np.concatenate(
        [
            rng.multinomial(n, counts / n, min(step, resamples - start)) @ units.astype(float)
            for start in range(0, resamples, step)
        ]
    )
    ratios = np.divide(sums[:, 0], sums[:, 1], out=np.ones(resamples), where=sums[:, 1] > 0)
    low, high = np.quantile(ratios, [0.025, 0.975]).clip(0, 1)
    return float(low), float(high)
