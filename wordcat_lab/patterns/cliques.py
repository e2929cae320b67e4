"""Strong cliques, and the category that each one gives."""

import numpy as np
from numba import njit

from wordcat_lab.patterns.graph import Core
from wordcat_lab.patterns.instances import U
from wordcat_lab.patterns.wordsets import WordSets

MOST_MEMBERS = 40_000_000  # in all clique sets together; more would take gigabytes
MOST_STEPS = 20_000_000_000  # under a minute


def too_dense(what: str) -> ValueError:
    return ValueError(
        f"The graph is too dense: {what}. Raise min_arc_count, set a window_size, or lower tc or "
        "zt, so that it has fewer arcs."
    )


def clique_sets(core: Core, clique_size: int) -> WordSets:
    """One set of nodes for each strong clique. Some may be identical."""
    cliques = core.edges
    for size in range(2, clique_size):
        if not len(cliques):
            break
        more = _common_nodes(core, cliques, True, MOST_MEMBERS // (size + 1))
        cliques = np.column_stack([cliques[more.owners], more.members])
    return _common_nodes(core, cliques, False, MOST_MEMBERS)


def _common_nodes(core: Core, cliques: np.ndarray, extending: bool, most: int) -> WordSets:
    if np.diff(core.starts)[cliques[:, -1]].sum() > MOST_STEPS:
        raise too_dense(f"it has {len(cliques):,} cliques among words with thousands of arcs")
    members, starts = _common(core.starts, core.links, cliques, extending, most)
    if starts[-1] < 0:
        raise too_dense(f"its clique sets would have more than {most:,} members")
    return WordSets(members, starts)


@njit(cache=True, nogil=True)
def _common(
    starts: np.ndarray, links: np.ndarray, cliques: np.ndarray, extending: bool, most: int
) -> tuple[np.ndarray, np.ndarray]:
    """For each clique its set, in no order; or, if `extending`, the later nodes that enlarge it."""
    size, n_nodes = cliques.shape[1], len(starts) - 1
    members = np.empty(most + n_nodes + size, np.int32)  # only what is written takes memory
    bounds = np.zeros(len(cliques) + 1, np.int64)
    with_first = np.zeros(n_nodes, np.uint8)  # 2: an arc with the first node, 3: a symmetric one
    shared = np.empty(n_nodes + 1, np.int32)
    first, count = 0, 0
    for i in range(len(cliques)):
        if i == 0 or cliques[i, 0] != first:
            for link in links[starts[first] : starts[first + 1]]:
                with_first[U(link >> 1)] = 0
            first = cliques[i, 0]
            for link in links[starts[first] : starts[first + 1]]:
                with_first[U(link >> 1)] = 2 | link & 1
        last, found = cliques[i, size - 1], 0
        needed = 3 if size == 2 else 2
        for link in links[starts[last] : starts[last + 1]]:
            shared[U(found)] = link
            found += with_first[U(link >> 1)] | link & 1 >= needed
        for link in shared[:found]:
            node = link >> 1
            symmetric = (link & 1) + (with_first[U(node)] & 1)
            for middle in range(1, size - 1):
                at, stop = starts[cliques[i, middle]], starts[cliques[i, middle] + 1]
                end = stop
                while at < stop:
                    half = (at + stop) // 2
                    at, stop = (half + 1, stop) if links[half] >> 1 < node else (at, half)
                symmetric += links[at] & 1 if at < end and links[at] >> 1 == node else -size
            members[U(count)] = node
            count += (symmetric == size and node > last) if extending else symmetric > 0
        if not extending:
            for j in range(size):
                members[count + j] = cliques[i, j]
            count += size
        bounds[i + 1] = count
        if count > most:
            bounds[-1] = -1
            break
    return members[:count].copy(), bounds
