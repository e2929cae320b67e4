"""Counting the tokens around each word, and weighing them."""

import numpy as np
from numba import njit
from scipy import sparse

from wordcat_lab import parallel
from wordcat_lab.corpus.corpus import Corpus
from wordcat_lab.counting import tally

OFFSETS = (-2, -1, 1, 2)
FORMS = ("{} … _", "{} _", "_ {}", "_ … {}")


def count_contexts(
    corpus: Corpus, rows: np.ndarray, tokens: np.ndarray, client: parallel.Client | None
) -> sparse.csr_array:
    """A row a word, and a column for each of `tokens` at each offset."""
    columns = np.full(len(rows), -1, np.int32)
    columns[tokens] = np.arange(len(tokens))
    counted = tally(corpus, _context_keys, rows, columns, client=client)
    keys = counted.keys.view(np.int64)
    shape = rows.max() + 1, len(tokens) * len(OFFSETS)
    entries = counted.counts.astype(np.float32), (keys >> 32, keys & 0xFFFFFFFF)
    return sparse.csr_array(entries, shape=shape)


@njit(cache=True, nogil=True)
def _context_keys(tokens: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    keys = np.empty(len(OFFSETS) * len(tokens), np.uint64)
    count = 0
    for i in range(len(tokens)):
        row = np.int64(rows[tokens[i]])
        if row < 0:
            continue
        for place, offset in enumerate(OFFSETS):
            if not 0 <= i + offset < len(tokens):
                continue
            column = columns[tokens[i + offset]]
            if column >= 0 and tokens[i + (1 if offset > 0 else -1)] != 0:
                keys[count] = row << 32 | column * len(OFFSETS) + place
                count += 1
    return keys[:count]


def ppmi(counts: sparse.csr_array) -> sparse.csr_array:
    """Positive pointwise mutual information, with rare contexts made a little less surprising."""
    by_row, by_column = counts.sum(axis=1), counts.sum(axis=0) ** 0.75
    expected = np.repeat(by_row, np.diff(counts.indptr)) * by_column[counts.indices]
    weighted = counts.copy()
    weighted.data = np.log(counts.data * by_column.sum() / expected).clip(0)
    weighted.eliminate_zeros()
    return weighted
