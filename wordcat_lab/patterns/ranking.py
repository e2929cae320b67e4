"""How well the graph supports each category."""

import numpy as np
from scipy import sparse

from wordcat_lab.patterns.graph import Core
from wordcat_lab.patterns.grouping import Grouping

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
        (np.sqrt((core.edge_counts / traffic).prod(axis=1)), core.edges.T), shape=(n, n)
    )
    nodes = np.searchsorted(core.words, grouping.ids)[sets.members]
    member = sparse.csr_array((np.ones(len(nodes)), nodes, sets.starts), shape=(len(sets), n))
    totals = (member @ strengths).multiply(member).sum(axis=1)
    return (totals / (sets.sizes * (sets.sizes - 1) / 2 + PRIOR_PAIRS)).round(12)


def best_first(grouping: Grouping, scores: np.ndarray) -> np.ndarray:
    """Categories of three words or more by score, and then the pairs. Ties go by sorted words."""
    order = grouping.sets.order()
    return order[np.lexsort((-scores[order], grouping.sets.sizes[order] < 3))]
