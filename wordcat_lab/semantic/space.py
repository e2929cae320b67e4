"""Each word as a vector, from its contexts and from the words that patterns join it to."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from wordcat_lab import parallel
from wordcat_lab.cache import Cache, remembered
from wordcat_lab.corpus.corpus import Corpus
from wordcat_lab.patterns.instances import rate
from wordcat_lab.patterns.survey import Survey
from wordcat_lab.semantic import coordination
from wordcat_lab.semantic.contexts import count_contexts, ppmi
from wordcat_lab.semantic.coordination import Coordination


@dataclass(frozen=True)
class Space:
    ids: np.ndarray  # a row's word
    vectors: np.ndarray
    coordination: Coordination
    context_ids: np.ndarray
    contexts: sparse.csr_array


def word_space(
    corpus: Corpus,
    n_words: int,
    use_patterns: bool,
    cache: Cache | None,
    client: parallel.Client | None,
    progress: bool,
) -> Space:
    def build() -> Space:
        content = rate(corpus, corpus.counts) < coordination.function_rate(corpus)
        ids = np.flatnonzero(corpus.eligible & content & (corpus.counts >= 5))[:n_words]
        rows = np.full(len(corpus.counts), -1, np.int32)
        rows[ids] = np.arange(len(ids))
        survey = Survey(corpus, coordination.thresholds(corpus), cache, client, progress)
        found = coordination.discover(survey)
        tokens = np.argsort(-corpus.counts[1:], kind="stable")[:10_000] + 1
        contexts = count_contexts(corpus, rows, tokens, client)
        parts = [_reduced(ppmi(contexts))]
        if use_patterns:
            graph = found.graph(rows, len(ids))
            parts.append(0.6 * _reduced(ppmi(graph + graph.T)))
        return Space(ids, normalize(np.hstack(parts)), found, tokens, contexts)

    return remembered(cache, corpus, ("word space", n_words, use_patterns), build)


def _reduced(matrix: sparse.csr_array) -> np.ndarray:
    left, values, _ = randomized_svd(normalize(matrix), 100, n_iter=2, random_state=0)
    vectors = left * np.sqrt(values)
    return normalize(vectors - vectors.mean(axis=0))
