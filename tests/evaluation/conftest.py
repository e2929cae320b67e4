import numpy as np
import pytest

import wordcat_lab as wl


@pytest.fixture(scope="session")
def topics():
    """Word → its planted category."""
    return {f"{letter}{n}": letter for letter in "abcdefghijkl" for n in range(6)}


@pytest.fixture(scope="session")
def planted(topics):
    """`X and Y` joins a category's words either way, and `X of Y` runs in a chain across them."""
    rng, words, sentences = np.random.default_rng(0), list(topics), []
    for _ in range(2000):
        first = rng.integers(len(words))
        x, y = rng.choice(6, 2, replace=False) + first // 6 * 6
        sentences.append([words[x], "and", words[y]])
        sentences.append([words[first], "of", words[(first + rng.integers(6, 9)) % len(words)]])
    return wl.Corpus.from_sentences(sentences)


@pytest.fixture(scope="session")
def thresholds():
    return {"th": 50_000, "tc": 50_000, "tp": 20, "zt": 1, "zb": 0, "min_arc_count": 1}
