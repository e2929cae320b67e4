"""The tree above the classes: merge the two whose union loses the least information, and repeat."""

import numpy as np
from numba import njit


def merge_tree(table: np.ndarray, k: int) -> np.ndarray:
    """A SciPy linkage over the first `k` classes of a table of class pairs.

    A merge's height is the mutual information, in bits, that it and all earlier merges lose.
    """
    merges, losses = cheapest_merges(table.astype(float), k)
    heights = losses.clip(0).cumsum() / (table.sum() * np.log(2))
    nodes, sizes, linkage = list(range(k)), [1] * k, np.zeros((k - 1, 4))
    for step, (kept, gone) in enumerate(merges.tolist()):
        sizes[kept] += sizes[gone]
        linkage[step] = nodes[kept], nodes[gone], heights[step], sizes[kept]
        nodes[kept] = k + step
    return linkage


def bit_paths(linkage: np.ndarray) -> list[str]:
    """For each leaf, the turns from the root down to it."""
    leaves = len(linkage) + 1
    paths = [""] * (2 * leaves - 1)
    for step, (left, right) in reversed(list(enumerate(linkage[:, :2].astype(int).tolist()))):
        paths[left], paths[right] = paths[leaves + step] + "0", paths[leaves + step] + "1"
    return paths[:leaves]


@njit(cache=True, nogil=True, inline="always")
def pooling(a: float, b: float) -> float:
    """How much Σ n log n grows when two counts become one."""
    return a * np.log1p(b / a) + b * np.log1p(a / b) if a > 0 and b > 0 else 0.0


@njit(cache=True, nogil=True)
def cheapest_merges(table: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """The merges in order (the class kept, the class gone), and the log-likelihood each loses.

    It changes `table`. A merge changes two terms of every other pair's loss, so all take O(k³).
    """
    loss = np.full((k, k), np.inf)
    for a in range(k):
        for b in range(a + 1, k):
            loss[a, b] = _loss(table, a, b)
    merges, losses = np.zeros((k - 1, 2), np.int64), np.zeros(k - 1)
    alive = np.ones(k, np.bool_)
    for step in range(k - 1):
        kept, gone = divmod(np.argmin(loss), k)
        merges[step, 0], merges[step, 1], losses[step] = kept, gone, loss[kept, gone]
        alive[gone] = alive[kept] = False
        loss[gone, :] = loss[:, gone] = np.inf
        for side in (table, table.T.copy()):
            one, other = side[kept], side[gone]
            touched = np.flatnonzero(alive & (one[:k] + other[:k] > 0))
            for i, a in enumerate(touched):
                for b in touched[i + 1 :]:
                    loss[a, b] += pooling(one[a], one[b]) + pooling(other[a], other[b])
                    loss[a, b] -= pooling(one[a] + other[a], one[b] + other[b])
        table[kept] += table[gone]
        table[:, kept] += table[:, gone]
        table[gone] = table[:, gone] = 0
        for a in np.flatnonzero(alive):
            loss[min(a, kept), max(a, kept)] = _loss(table, a, kept)
        alive[kept] = True
    return merges, losses


@njit(cache=True, nogil=True)
def _loss(table: np.ndarray, a: int, b: int) -> float:
    loss = pooling(table[a].sum(), table[b].sum()) + pooling(table[:, a].sum(), table[:, b].sum())
    for c in range(len(table)):
        if c != a and c != b:
            loss -= pooling(table[a, c], table[b, c]) + pooling(table[c, a], table[c, b])
    loss -= pooling(table[a, a], table[a, b]) + pooling(table[b, a], table[b, b])
    return loss - pooling(table[a, a] + table[a, b], table[b, a] + table[b, b])
