"""Static plots. Each takes `ax=`, and returns a matplotlib Figure that a notebook shows.

None touches pyplot, so they are safe on any thread. `wl.export.figure` saves one.
"""

from importlib import import_module
from typing import Any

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


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(__all__)
