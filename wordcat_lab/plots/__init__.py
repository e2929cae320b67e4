"""Static plots. Each takes `ax=`, and returns a matplotlib Figure that a notebook shows.

None touches pyplot, so they are safe on any thread. `wl.export.figure` saves one.
"""

from wordcat_lab.lazy import on_first_use

# Public name → the module that defines it. No module may share a function's name.
_HOMES: dict[str, str] = {
    "zipf": "frequencies",
    "dendrogram": "trees",
    "cluster_sizes": "metrics",
    "agreement": "metrics",
    "distance_by_frequency": "metrics",
    "symmetry": "measures",
    "symmetry_scatter": "measures",
    "pattern_graph": "networks",
    "funnel": "stages",
    "semantic_categories": "rankings",
    "grow_category": "rankings",
    "precision_coverage": "scores",
    "level_scores": "scores",
    "size_curve": "sizes",
    "sweep_curves": "sweeps",
    "sweep_heatmap": "sweeps",
}

__all__ = sorted(_HOMES)
__getattr__, __dir__ = on_first_use(__name__, _HOMES)
