"""How well the graph supports each category."""

import numpy as np
from numba import njit
from scipy import sparse

from wordcat_lab.patterns.graph import Core
from wordcat_lab.patterns.grouping import Grouping
from wordcat_lab.patterns.instances import U

PRIOR_TRAFFIC = 50  # without it, two rare words seen together twice would beat all others
PRIOR_PAIRS = 3  # without it, three words would nearly always beat five


def support(core: Core, grouping: Grouping) -> np.ndarray:
    """For each category, the density of its symmetric arcs, each weighted by its strength.

    Words a and b have strength √(n(a→b) n(b→a) / ((n(a) + 50) (n(b) + 50))), where n(a) counts all
    of a's arcs. So a word that is joined to everything lends little to any one category.
    """
    sets, n = grouping.sets, len(core.words)
    traffic = (core.traffic + float(PRIOR_TRAFFIC))[core.edges]
    strengths = sparse.csr_array(
        (np.sqrt((core.edge_counts / traffic).prod(axis=1)), core.edges.T[::-1]), shape=(n, n)
    )  # a pair is in the row of its rarer word, which keeps the rows short
    nodes = np.searchsorted(core.words, grouping.ids)[sets.members]
    totals = _within(nodes, sets.starts, strengths.indptr, strengths.indices, strengths.data)
    return (totals / (sets.sizes * (sets.sizes - 1) / 2 + PRIOR_PAIRS)).round(12)


def best_first(grouping: Grouping, scores: np.ndarray) -> np.ndarray:
    """Categories of three words or more by score, and then the pairs. Ties go by sorted words."""
    order = grouping.sets.order()
    return order[np.lexsort((-scores[order], grouping.sets.sizes[order] < 3))]


@njit(cache=True, nogil=True)
def _within(
    nodes: np.ndarray, starts: np.ndarray, rows: np.ndarray, columns: np.ndarray, values: np.ndarray
) -> np.ndarray:
    """For each set of nodes, the sum of a sparse matrix over the pairs of its members."""
    totals, inside = np.zeros(len(starts) - 1), np.zeros(len(rows))
    for number in range(len(totals)):
        members, total = nodes[starts[number] : starts[number + 1]], 0.0
        for node in members:
            inside[U(node)] = 1
        for node in members:
            for at in range(rows[U(node)], rows[U(node + 1)]):
                total += values[U(at)] * inside[U(columns[U(at)])]
        for node in members:
            inside[U(node)] = 0
        totals[number] = total
    return totals
