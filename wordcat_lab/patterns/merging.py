"""Merging categories that share more than half of each one's words."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from wordcat_lab.patterns.cliques import MOST_STEPS, too_dense
from wordcat_lab.patterns.greedy import merge_greedily
from wordcat_lab.patterns.wordsets import WordSets

MERGES = ("greedy", "transitive", None)
_BLOCK_STEPS = 20_000_000  # overlaps computed at once


def merged(sets: WordSets, mode: str | None) -> WordSets:
    """Merge distinct sets. Their members' numbers must be in the words' alphabetical order."""
    if mode is None or not len(sets):
        return sets
    holding = _sets_holding(sets)
    if mode == "transitive":
        return _transitive(sets, len(holding))
    return merge_greedily(sets, holding)


def _sets_holding(sets: WordSets) -> np.ndarray:
    holding = np.bincount(sets.members)
    if (holding.astype(float) ** 2).sum() > MOST_STEPS:
        raise too_dense(f"merging its {len(sets):,} clique sets would take too long")
    return holding


def qualifying_pairs(sets: WordSets) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The pairs that would merge, both ways round and each set with itself, in blocks."""
    holding, sizes = _sets_holding(sets), sets.sizes
    matrix = sets.matrix(len(holding))
    by_word = matrix.T.tocsr()
    block = np.cumsum(matrix @ holding) // _BLOCK_STEPS
    for rows in np.split(np.arange(len(sets)), np.flatnonzero(np.diff(block)) + 1):
        overlaps = (matrix[rows] @ by_word).tocoo()
        first, second = rows[overlaps.row], overlaps.col
        enough = 2 * overlaps.data > np.maximum(sizes[first], sizes[second])
        yield first[enough], second[enough]


def _transitive(sets: WordSets, width: int) -> WordSets:
    labels = np.arange(len(sets))
    for first, second in qualifying_pairs(sets):
        pairs = np.ones(len(first), bool), (labels[first], labels[second])
        labels = connected_components(sparse.coo_array(pairs, (len(sets),) * 2), False)[1][labels]
    keys = np.unique(labels[sets.owners].astype(np.int64) * width + sets.members)
    sizes = np.unique(keys // width, return_counts=True)[1]
    return WordSets((keys % width).astype(np.int32), np.append(0, np.cumsum(sizes))).distinct()[0]
