"""Thresholds that suit a corpus."""

from typing import Any

from wordcat_lab.corpus.corpus import Corpus, require_corpus


def suggest_thresholds(corpus: Corpus) -> dict[str, Any]:
    """Keyword arguments for `symmetric_categories`."""
    rate = max(200, 20e6 / max(require_corpus(corpus).n_words, 1))
    return {"th": rate, "tc": rate, "tp": 20, "zt": 20, "zb": 20, "punctuation": True}
