"""Wordcat Lab finds word categories in raw text, and shows the evidence for each.

>>> import wordcat_lab as wl
>>> corpus = wl.load_corpus()
>>> found = wl.symmetric_categories(corpus, **wl.suggest_thresholds(corpus))
>>> tree = wl.bigram_hierarchy(corpus)

Every name is imported on first use, so that starting stays quick.
"""

import os
from importlib import import_module
from typing import Any

__version__ = "0.1.0"

# Arrow's allocator would reserve 1 GB of address space at once, which `ulimit -v` counts as used.
os.environ.setdefault("MIMALLOC_ARENA_RESERVE", "64M")

# Public name → the module that defines it.
_HOMES = {
    "bigram_hierarchy": "bigrams.hierarchy",
    "Cache": "cache",
    "catalogue": "corpus.catalogue",
    "compare_categories": "evaluation.counterparts",
    "Corpus": "corpus.corpus",
    "CorpusWarning": "corpus.inventory",
    "grow_category": "semantic",
    "GrownCategory": "semantic",
    "load_corpus": "corpus.load",
    "mutual_information": "evaluation.information",
    "word_classes": "classes",
    "WordClasses": "classes",
    "methods_paragraph": "export.paragraph",
    "Result": "results",
    "load_result": "saving",
    "sweep": "evaluation.sweeps",
    "semantic_categories": "semantic",
    "SemanticCategories": "semantic",
    "set_threads": "parallel",
    "SymmetricCategories": "patterns",
    "suggest_thresholds": "patterns",
    "symmetric_categories": "patterns",
}
_PACKAGES = ("bigrams", "evaluation", "export", "patterns", "plots", "teaching", "widgets")

__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name in _PACKAGES:
        return import_module(f"{__name__}.{name}")
    if name in _HOMES:
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*_HOMES, *_PACKAGES, "__version__"]
