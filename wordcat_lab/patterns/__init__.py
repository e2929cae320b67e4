"""Categories of meaning from symmetric patterns (Davidov and Rappoport 2006), stage by stage."""

from wordcat_lab.patterns.categories import symmetric_categories
from wordcat_lab.patterns.result import SymmetricCategories
from wordcat_lab.patterns.stages import (
    candidates,
    clique_sets,
    merge_categories,
    pattern_graph,
    roles,
    select,
    symmetry,
)
from wordcat_lab.patterns.suggest import suggest_thresholds

__all__ = [
    "SymmetricCategories",
    "candidates",
    "clique_sets",
    "merge_categories",
    "pattern_graph",
    "roles",
    "select",
    "suggest_thresholds",
    "symmetric_categories",
    "symmetry",
]
