"""From a graph to its merged clique sets."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from wordcat_lab.patterns.cliques import clique_sets
from wordcat_lab.patterns.graph import Core
from wordcat_lab.patterns.merging import merged
from wordcat_lab.patterns.wordsets import WordSets, alphabetical


@dataclass(frozen=True)
class Grouping:
    """Categories whose members are positions in `ids`, which lists words alphabetically."""

    sets: WordSets
    ids: np.ndarray
    n_clique_sets: int


def group(
    core: Core, ids: np.ndarray, types: pa.Array, clique_size: int, merge: str | None
) -> Grouping:
    """The categories of a graph whose nodes are the words `ids`."""
    ordered, places = alphabetical(types, ids)
    sets = clique_sets(core, clique_size).renamed(places).distinct()[0]
    return Grouping(merged(sets, merge), ordered, len(sets))
