"""What a word's spelling says about its class, learnt from the other words' classes."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numba import njit

ENDINGS = 4  # the last 1 to 4 characters
SMOOTHING = 30.0  # how many words a feature needs to count as much as what was known without it
MOST_FEATURES = 10_000  # of each kind, which bounds the table of counts
SHAPES = ((r"[\p{Ll}\p{Lm}\p{Lo}\pM]+", "a"), (r"[\p{Lu}\p{Lt}]+", "A"), (r"\pN+", "0"))


def spelling_features(words: pa.Array) -> np.ndarray:
    """A row a word: numbers for its endings, shortest first, and for its shape, such as `Aa-0`.

    A feature that no other word has is -1.
    """
    shapes = words
    for pattern, symbol in SHAPES:
        shapes = pc.replace_substring_regex(shapes, pattern, symbol)
    kinds = [pc.utf8_slice_codeunits(words, -length) for length in range(1, ENDINGS + 1)]
    features, used = np.empty((len(words), ENDINGS + 1), np.int32), 0
    for column, kind in enumerate([*kinds, shapes]):
        codes = kind.dictionary_encode().indices.to_numpy()
        counts = np.bincount(codes)
        kept = np.argsort(-counts, kind="stable")[: min(MOST_FEATURES, (counts > 1).sum())]
        numbers = np.full(len(counts), -1)
        numbers[kept] = used + np.arange(len(kept))
        features[:, column], used = numbers[codes], used + len(kept)
    return features


@njit(cache=True, nogil=True, error_model="numpy")
def count_word(counts: np.ndarray, features: np.ndarray, category: int, change: int) -> None:
    """`counts` has a row a feature and a column a class. The last of each holds the totals."""
    for feature in features:
        if feature >= 0:
            counts[feature, category] += change
            counts[feature, -1] += change
    counts[-1, category] += change
    counts[-1, -1] += change


@njit(cache=True, nogil=True, error_model="numpy")
def class_odds(counts: np.ndarray, features: np.ndarray, odds: np.ndarray) -> None:
    """Fill `odds` with numbers proportional to P(class | spelling).

    It starts from the classes' sizes in words, and each longer ending refines what the shorter
    one said. The shape counts as independent evidence.
    """
    k, last = len(odds), len(counts) - 1
    each = 1 / (counts[last, k] + k)
    for c in range(k):
        odds[c] = (counts[last, c] + 1) * each
    for i in range(ENDINGS):
        ending = features[i]
        if ending >= 0:
            share = 1 / (counts[ending, k] + SMOOTHING)
            for c in range(k):
                odds[c] = (counts[ending, c] + SMOOTHING * odds[c]) * share
    shape = features[ENDINGS]
    if shape >= 0:
        for c in range(k):
            odds[c] *= counts[shape, c] / (counts[last, c] + 1) + SMOOTHING * each
