"""`word_classes`: the stages in a row."""

import numpy as np
import pandas as pd

from wordcat_lab import checks, parallel
from wordcat_lab.cache import Cache, remembered
from wordcat_lab.classes.contexts import marking_contexts
from wordcat_lab.classes.exchange import exchange
from wordcat_lab.classes.pairs import Pairs, class_pairs, information, token_pairs
from wordcat_lab.classes.result import WordClasses
from wordcat_lab.classes.tree import merge_tree
from wordcat_lab.corpus.corpus import Corpus, require_corpus
from wordcat_lab.progress import bar
from wordcat_lab.results import category_table

MAX_CLASSES = 1000
FIXED = 16  # classes for the tokens that get none of the k


def word_classes(
    corpus: Corpus,
    *,
    k: int = 45,
    client: parallel.Client | None = None,
    cache: Cache | None = None,
    progress: bool = False,
) -> WordClasses:
    """Put every word in one of `k` grammatical classes, and build a tree above them."""
    k = checks.integer("k", k, least=1, most=MAX_CLASSES)
    ids = np.flatnonzero(require_corpus(corpus).eligible)
    if len(ids) < k:
        hidden = " outside its stop list" if len(ids) < corpus.n_types else ""
        raise ValueError(
            f"k={k} classes need at least {k} distinct words, and the corpus {corpus.name!r} has "
            f"{len(ids)}{hidden}. Lower k, or give it more text."
        )
    with bar(progress, "Finding word classes", total=2) as steps:
        pairs = token_pairs(corpus, client, cache)
        steps.update()
        classes = remembered(cache, corpus, ("classes", k), lambda: _induce(corpus, pairs, ids, k))
    order = classes[ids].argsort(kind="stable")
    among_words = classes.clip(max=k)  # hidden words are class k, and marks are left out
    among_words[0] = among_words[corpus.n_types + 1 :] = k + 1
    table = class_pairs(pairs, among_words, k + 2)[:-1, :-1]
    return WordClasses(
        parameters={"k": k},
        corpus=corpus,
        categories=category_table(corpus, classes[ids[order]] + 1, ids[order]),
        frequencies=corpus.frequencies.iloc[ids - 1],
        linkage=merge_tree(class_pairs(pairs, classes, k + FIXED), k),
        mutual_information=information(table),
        contexts=marking_contexts(corpus, pairs, ids, classes[ids]),
    )


def _induce(corpus: Corpus, pairs: Pairs, ids: np.ndarray, k: int) -> np.ndarray:
    classes = np.zeros(len(corpus.types), np.int32)
    others = np.flatnonzero(~corpus.eligible)
    others = others[np.argsort(-corpus.counts[others], kind="stable")]
    classes[others] = k + np.arange(len(others)).clip(max=FIXED - 1)
    exchange(pairs, classes, ids, k)
    classes[ids] = pd.factorize(classes[ids])[0]
    return classes
