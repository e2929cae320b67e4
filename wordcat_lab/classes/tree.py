"""The tree above the classes: merge the two whose union loses the least information, and repeat."""

import numpy as np
from numba import njit

from wordcat_lab.classes.xlogx import xlogx


def linkage_of(merges: np.ndarray, table: np.ndarray) -> np.ndarray:
    """Merges as a SciPy linkage. A height is the bits that `table` has lost by then."""
    k, table = len(merges) + 1, table.copy()
    per_bit = max(table.sum(), 1) * np.log(2)
    nodes, sizes, linkage, height = list(range(k)), [1] * k, np.zeros((k - 1, 4)), 0.0
    for step, (kept, gone) in enumerate(merges.tolist()):
        height += max(0.0, _loss(table, table.sum(axis=1), table.sum(axis=0), kept, gone)) / per_bit
        _merge(table, kept, gone)
        sizes[kept] += sizes[gone]
        linkage[step] = nodes[kept], nodes[gone], height, sizes[kept]
        nodes[kept] = k + step
    return linkage


def bit_paths(linkage: np.ndarray) -> list[str]:
    """For each leaf, the turns from the root down to it."""
    leaves = len(linkage) + 1
    paths = [""] * (2 * leaves - 1)
    for step, (left, right) in reversed(list(enumerate(linkage[:, :2].astype(int).tolist()))):
        paths[left], paths[right] = paths[leaves + step] + "0", paths[leaves + step] + "1"
    return paths[:leaves]


def cheapest_merges(table: np.ndarray, k: int, steps: int) -> np.ndarray:
    """The first merges among the classes below `k` of a table of class pairs: kept, gone.

    A merge changes only two terms of any other pair's loss, so all of them take O(k³).
    """
    table, alive = table.copy(), np.ones(k, bool)
    loss, merges = np.full((k, k), np.inf), np.zeros((steps, 2), np.int64)
    rows, columns = table.sum(axis=1), table.sum(axis=0)
    for a in range(k):
        _set_losses(loss, table, rows, columns, a, np.arange(a + 1, k))
    for step in range(steps):
        merges[step] = kept, gone = divmod(int(loss.argmin()), k)
        alive[[kept, gone]] = False
        loss[gone] = loss[:, gone] = np.inf
        for side in (table, table.T):
            _pool_contexts(loss, side[kept, :k].copy(), side[gone, :k].copy(), alive)
        _merge(table, kept, gone)
        rows[kept] += rows[gone]
        columns[kept] += columns[gone]
        _set_losses(loss, table, rows, columns, kept, np.flatnonzero(alive))
        alive[kept] = True
    return merges


def _merge(table: np.ndarray, kept: int, gone: int) -> None:
    table[kept] += table[gone]
    table[:, kept] += table[:, gone]
    table[gone] = table[:, gone] = 0


@njit(cache=True, nogil=True, error_model="numpy")
def _pooling(a: float, b: float) -> float:
    """How much Σ n log n grows when two counts become one."""
    return xlogx(a + b) - xlogx(a) - xlogx(b)


@njit(cache=True, nogil=True, error_model="numpy")
def _loss(table: np.ndarray, rows: np.ndarray, columns: np.ndarray, a: int, b: int) -> float:
    """The log-likelihood that merging two classes loses."""
    loss = _pooling(rows[a], rows[b]) + _pooling(columns[a], columns[b])
    for side in range(2):
        cells = table if side else table.T
        for c in range(len(table)):
            if min(cells[a, c], cells[b, c]) > 0 and c != a and c != b:
                loss -= _pooling(cells[a, c], cells[b, c])
    loss -= _pooling(table[a, a], table[a, b]) + _pooling(table[b, a], table[b, b])
    return loss - _pooling(table[a, a] + table[a, b], table[b, a] + table[b, b])


@njit(cache=True, nogil=True)
def _set_losses(
    loss: np.ndarray,
    table: np.ndarray,
    rows: np.ndarray,
    columns: np.ndarray,
    a: int,
    others: np.ndarray,
) -> None:
    for b in others:
        loss[min(a, b), max(a, b)] = _loss(table, rows, columns, a, b)


@njit(cache=True, nogil=True, error_model="numpy")
def _pool_contexts(loss: np.ndarray, one: np.ndarray, other: np.ndarray, alive: np.ndarray) -> None:
    """Correct every loss for two contexts becoming one, given each class's counts of them."""
    own = np.array([_pooling(one[a], other[a]) for a in range(len(one))])
    for a in range(len(one)):
        if alive[a] and one[a] + other[a] > 0:
            for b in range(np.uint64(a + 1), np.uint64(len(one))):
                loss[a, b] += own[a] + own[b] - _pooling(one[a] + one[b], other[a] + other[b])
