"""Scores for any result's categories, against gold tags, WordNet or people's ratings."""

from importlib import import_module
from typing import Any

# Public name → the module that defines it.
_HOMES = {
    "DataUnavailable": "..nltk_data",
    "NothingToScore": ".members",
    "Gold": ".gold",
    "load_gold": ".gold",
    "gold_for": ".usable",
    "grammar_scores": ".grammar",
    "level_scores": ".grammar",
    "largest_subtrees": ".subtrees",
    "marked_clusters": ".marked",
    "meaning_scores": ".meaning",
    "precision_curve": ".meaning",
    "quick_scores": ".quick",
    "rating_sheet": ".rating",
    "rating_scores": ".rated",
    "size_curve": ".sizes",
    "replicate_davidov_rappoport": ".replication.davidov_rappoport",
    "replicate_korkmaz_ucoluk": ".replication.korkmaz_ucoluk",
    "Replication": ".replication.claims",
}

__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(import_module(_HOMES[name], __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
