"""The order of the search: frequent words first, in more classes than are wanted."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from wordcat_lab.classes.exchange import Objective, sweep
from wordcat_lab.classes.pairs import Pairs, class_pairs
from wordcat_lab.classes.spelling import spelling_features
from wordcat_lab.classes.tree import cheapest_merges
from wordcat_lab.corpus.corpus import Corpus

SPARE = 45  # classes that are merged away again, which frees the search from its start
FIXED = 100  # classes for marks and stop words, which are contexts only: one each, then one for all

# How many of the most frequent words move (None for all), and in how many sweeps.
BEFORE_MERGING = ((1000, 3), (5000, 3), (None, 2))
AFTER_MERGING = ((None, 1), (5000, 2), (None, 2))
STEPS = len(BEFORE_MERGING) + len(AFTER_MERGING)


def search(
    corpus: Corpus, pairs: Pairs, k: int, objective: Objective, done: Callable[[], object]
) -> tuple[np.ndarray, np.ndarray]:
    """Every token's class, and the merges that join the words' classes, which are 0 to k − 1."""
    ids, others = np.flatnonzero(corpus.eligible), np.flatnonzero(~corpus.eligible)
    pairs, features = pairs.weighted(objective.damped), spelling_features(corpus.types.take(ids))
    wide = min(k + SPARE, len(ids))
    classes = np.full(len(corpus.types), wide, np.int32)  # where words wait for their first sweep
    classes[ids[:wide]] = np.arange(wide)
    others = others[np.argsort(-corpus.counts[others], kind="stable")]
    classes[others] = wide + 1 + np.arange(len(others)).clip(max=FIXED - 1)

    def exchange(count: int, stages: tuple[tuple[int | None, int], ...]) -> np.ndarray:
        for words, times in stages:
            first = slice(words and max(words, 4 * count))
            sweep(pairs, classes, count, ids[first], features[first], objective, times)
            done()
        classes[ids] = pd.factorize(classes[ids])[0]
        return class_pairs(pairs, classes, classes.max() + 1)

    table = exchange(wide, BEFORE_MERGING)
    merged = np.arange(len(table))
    for kept, gone in cheapest_merges(table, wide, wide - k):
        merged[merged == gone] = kept
    classes[:] = np.unique(merged, return_inverse=True)[1][classes]
    return classes, cheapest_merges(exchange(k, AFTER_MERGING), k, k - 1)
