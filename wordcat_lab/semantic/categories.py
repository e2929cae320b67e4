"""The whole method, from a corpus to ranked categories."""

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

from wordcat_lab import checks, parallel
from wordcat_lab.cache import Cache
from wordcat_lab.corpus.corpus import Corpus, require_corpus
from wordcat_lab.semantic.explaining import explained
from wordcat_lab.semantic.result import SemanticCategories
from wordcat_lab.semantic.space import word_space


def semantic_categories(
    corpus: Corpus,
    *,
    n_words: int = 10_000,
    min_size: int = 3,
    use_patterns: bool = True,
    cache: Cache | None = None,
    client: parallel.Client | None = None,
    progress: bool = False,
) -> SemanticCategories:
    """Ranked categories of meaning, from symmetric patterns and shared contexts together."""
    n_words = checks.integer("n_words", n_words, least=2)
    min_size = checks.integer("min_size", min_size, least=2)
    use_patterns = checks.flag("use_patterns", use_patterns)
    space = word_space(require_corpus(corpus), n_words, use_patterns, cache, client, progress)
    distances = (1 - space.vectors @ space.vectors.T).clip(0)
    tree = linkage(distances[np.triu(np.ones(distances.shape, bool), 1)], "average")
    labels = fcluster(tree, np.quantile(tree[:, 2], 0.5), "distance")
    groups = [np.flatnonzero(labels == n) for n in np.flatnonzero(np.bincount(labels) >= min_size)]
    scores = np.array([1 - distances[np.ix_(g, g)].sum() / len(g) / (len(g) - 1) for g in groups])
    order = np.argsort(-scores, kind="stable")
    return SemanticCategories(
        parameters={"n_words": n_words, "min_size": min_size, "use_patterns": use_patterns},
        explanation="",
        **explained(corpus, space, [groups[i] for i in order], scores[order]),
    )
