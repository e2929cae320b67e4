"""How well the graph supports each category."""

import numpy as np
from scipy import sparse

from wordcat_lab.patterns.graph import Core
from wordcat_lab.patterns.grouping import Grouping


def support(core: Core, grouping: Grouping) -> np.ndarray:
    """A score for each category."""
    sets, n = grouping.sets, len(core.words)
    nodes = np.searchsorted(core.words, grouping.ids)[sets.members]
    member = sparse.csr_array((np.ones(len(nodes)), nodes, sets.starts), shape=(len(sets), n))
    weights = sparse.csr_array((np.ones(len(core.edges)), core.edges.T), shape=(n, n))
    return (member @ weights).multiply(member).sum(axis=1) / sets.sizes
