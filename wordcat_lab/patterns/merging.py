"""Merging categories that share more than half of each one's words."""

from collections.abc import Iterator

import numpy as np
from numba import njit
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from wordcat_lab.patterns.cliques import MOST_STEPS, too_dense
from wordcat_lab.patterns.instances import U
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
    pool, bounds, alive = _greedy(sets.members, sets.starts, np.append(0, np.cumsum(holding)))
    return WordSets(pool, bounds)[alive]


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


# The greedy merge. Each set looks for its best partner among the sets that are older than it, and
# waits in a heap under that pair. The best pair of all is then the first one whose sets both still
# live. A set whose partner has died looks again when it comes up. Memory is linear in the sets.


@njit(cache=True, nogil=True)
def _compare(pool: np.ndarray, bounds: np.ndarray, a: int, b: int) -> int:
    """Negative if set `a` comes before set `b` in dictionary order."""
    size_a, size_b = bounds[a + 1] - bounds[a], bounds[b + 1] - bounds[b]
    for i in range(min(size_a, size_b)):
        if pool[bounds[a] + i] != pool[bounds[b] + i]:
            return pool[bounds[a] + i] - pool[bounds[b] + i]
    return size_a - size_b


@njit(cache=True, nogil=True)
def _precedes(pool: np.ndarray, bounds: np.ndarray, pairs: np.ndarray, a: int, b: int) -> bool:
    """Which of two pairs of equal Jaccard overlap merges first."""
    order = _compare(pool, bounds, pairs[a, 0], pairs[b, 0])
    return order < 0 if order else _compare(pool, bounds, pairs[a, 1], pairs[b, 1]) < 0


@njit(cache=True, nogil=True)
def _greedy(
    members: np.ndarray, starts: np.ndarray, list_starts: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    given = len(starts) - 1
    pool, bounds = np.empty(4 * len(members), np.int32), np.zeros(2 * given + 1, np.int64)
    lists, list_stops = np.empty(len(members), np.int32), list_starts.copy()  # a word's sets
    sizes = np.zeros(2 * given, np.int32)  # 0 once a set is merged away
    for new in range(given):
        bounds[new + 1], sizes[new] = starts[new + 1], starts[new + 1] - starts[new]
        for at in range(starts[new], starts[new + 1]):
            word = pool[at] = members[at]
            lists[list_stops[word]] = new
            list_stops[word] += 1
    overlap, met = np.zeros(2 * given, np.int32), np.empty(2 * given + 1, np.int32)
    pairs, jaccard = np.empty((2 * given, 2), np.int64), np.zeros(2 * given)
    heap, waiting = np.empty(given + 1, np.int64), 0
    count, looked = given, 0
    while looked < given or waiting:
        if looked < given:
            seeker = looked
            looked += 1
        else:
            seeker, waiting = heap[0], waiting - 1
            moved, at = heap[waiting], 0
            while 2 * at + 1 < waiting:
                child = 2 * at + 1
                a, b = heap[child], heap[min(child + 1, waiting - 1)]
                if jaccard[b] > jaccard[a] or (
                    jaccard[b] == jaccard[a] and _precedes(pool, bounds, pairs, b, a)
                ):
                    child, a = child + 1, b
                if jaccard[moved] > jaccard[a] or (
                    jaccard[moved] == jaccard[a] and _precedes(pool, bounds, pairs, moved, a)
                ):
                    break
                heap[at], at = a, child
            heap[at] = moved
            if not sizes[seeker]:
                continue
            a, b = pairs[seeker, 0], pairs[seeker, 1]
            if sizes[a] and sizes[b]:
                if bounds[count] + sizes[a] + sizes[b] > len(pool):
                    pool = np.concatenate((pool, pool))
                sizes[a] = sizes[b] = 0
                _unite(pool, bounds, a, b, count, lists, list_starts, list_stops, sizes)
                seeker, count = count, count + 1
        partner, jaccard[seeker] = _best_partner(
            pool, bounds, seeker, lists, list_starts, list_stops, sizes, overlap, met
        )
        if partner >= 0:
            swap = _compare(pool, bounds, partner, seeker) > 0
            pairs[seeker, 0], pairs[seeker, 1] = (seeker, partner) if swap else (partner, seeker)
            at, waiting = waiting, waiting + 1
            while at:
                a = heap[(at - 1) // 2]
                if jaccard[a] > jaccard[seeker] or (
                    jaccard[a] == jaccard[seeker] and _precedes(pool, bounds, pairs, a, seeker)
                ):
                    break
                heap[at], at = a, (at - 1) // 2
            heap[at] = seeker
    return pool[: bounds[count]], bounds[: count + 1], sizes[:count] > 0


@njit(cache=True, nogil=True)
def _unite(
    pool: np.ndarray,
    bounds: np.ndarray,
    a: int,
    b: int,
    new: int,
    lists: np.ndarray,
    list_starts: np.ndarray,
    list_stops: np.ndarray,
    sizes: np.ndarray,
) -> None:
    """Write the union of two dead sets as set `new`, which replaces them in its words' lists."""
    i, j, at = bounds[a], bounds[b], bounds[new]
    while i < bounds[a + 1] or j < bounds[b + 1]:
        from_a = pool[i] if i < bounds[a + 1] else len(list_starts)
        from_b = pool[j] if j < bounds[b + 1] else len(list_starts)
        word = pool[at] = min(from_a, from_b)
        i, j, at = i + (from_a == word), j + (from_b == word), at + 1
        kept = list_starts[word]
        for place in range(list_starts[word], list_stops[word]):
            other = lists[U(kept)] = lists[U(place)]
            kept += (other != a) & (other != b)
        lists[kept], list_stops[word] = new, kept + 1
    bounds[new + 1], sizes[new] = at, at - bounds[new]


@njit(cache=True, nogil=True)
def _best_partner(
    pool: np.ndarray,
    bounds: np.ndarray,
    seeker: int,
    lists: np.ndarray,
    list_starts: np.ndarray,
    list_stops: np.ndarray,
    sizes: np.ndarray,
    overlap: np.ndarray,
    met: np.ndarray,
) -> tuple[int, float]:
    """The older set that `seeker` would best merge with, or -1, and their Jaccard overlap."""
    size, count = sizes[seeker], 0
    enough = size // 2 + 1
    for word in pool[bounds[seeker] : bounds[seeker + 1]]:
        at = list_starts[word]
        while lists[U(at)] != seeker:
            other = met[U(count)] = lists[U(at)]
            overlap[U(other)] += 1
            count += overlap[U(other)] == enough
            at += 1
    best, highest = -1, 0.0
    for other in met[:count]:
        if 2 * overlap[other] > sizes[other]:
            score = overlap[other] / (size + sizes[other] - overlap[other])
            if score > highest or (score == highest and _compare(pool, bounds, other, best) < 0):
                best, highest = other, score
    for word in pool[bounds[seeker] : bounds[seeker + 1]]:
        at = list_starts[word]
        while lists[U(at)] != seeker:
            overlap[U(lists[U(at)])] = 0
            at += 1
    return best, highest
