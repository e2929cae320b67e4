"""Every stage beside its plain version, on generated corpora with shard boundaries anywhere."""

import random

import numpy as np
import pandas as pd
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import fcluster, is_monotonic, is_valid_linkage

import wordcat_lab as wl
from tests.bigrams import naive
from wordcat_lab.bigrams import bigram_vectors, cluster_vectors, distances, fuzzy_level

TOKENS = [*"abcdefghijkZé7", "null", ",", "-"]


def random_sentences(seed, count):
    draw = random.Random(seed)
    weights = [1 / (2 + rank) for rank in range(len(TOKENS))]
    return [draw.choices(TOKENS, weights, k=draw.randint(1, 12)) for _ in range(count)]


sparse_texts = st.lists(st.lists(st.sampled_from(TOKENS), min_size=1, max_size=8), max_size=12)
dense_texts = st.builds(random_sentences, st.integers(0, 10**6), st.integers(40, 120))
texts = (sparse_texts | dense_texts).map(lambda sentences: [["a", "b"], *sentences])
shard_sizes, sizes = st.integers(1, 60), st.integers(2, 16)
metrics = st.sampled_from(list(naive.METRICS))


def as_lists(vectors):
    return list(zip(*(side.toarray().tolist() for side in vectors.sides), strict=True))


@given(texts, shard_sizes, sizes, st.lists(st.sampled_from("cdef")))
def test_counts(sentences, shard_size, n_words, stop_words):
    corpus = wl.Corpus.from_sentences(sentences, shard_size=shard_size).without(stop_words)
    found = bigram_vectors(corpus, n_words=n_words)
    assert (list(found.elements), as_lists(found)) == naive.vectors(sentences, n_words, stop_words)


@given(texts, shard_sizes, sizes, metrics, st.sampled_from([1.3, 2, 5]))
def test_every_fuzzy_level(sentences, shard_size, n_words, metric, q):
    """Each stage starts from the last one's fast output, so that rounding can't break a tie."""
    corpus = wl.Corpus.from_sentences(sentences, shard_size=shard_size)
    tree = wl.bigram_hierarchy(corpus, metric=metric, n_words=n_words, q=q)
    vectors = bigram_vectors(corpus, n_words=n_words)
    placed = pd.Series(vectors.elements, vectors.elements)
    for number in tree.levels:
        elements, table = as_lists(vectors), distances(vectors, metric=metric)
        np.testing.assert_allclose(table, naive.matrix(elements, metric), atol=1e-6)
        clusters, centroids, shares = naive.fuzzy(table.to_numpy().tolist(), q)

        level = fuzzy_level(table, q=q)
        assert list(level.groups.values()) == [list(table.index[c]) for c in clusters]
        assert list(level.centroids.values()) == [tuple(table.index[[*c]]) for c in centroids]
        np.testing.assert_allclose(tree.memberships(number), shares, atol=1e-12)
        placed = placed.map(level.table["cluster"])
        assert tree.levels[number].tolist() == placed.tolist()

        vectors = cluster_vectors(vectors, level)
        sums = [
            naive.weighted_sum([elements[i] for i in c], [shares[i][k] for i in c])
            for k, c in enumerate(clusters)
        ]
        np.testing.assert_allclose(as_lists(vectors), sums, atol=1e-9)
    assert len(vectors) == 1


@given(dense_texts, shard_sizes, st.integers(6, 15), metrics)
def test_whole_greedy_hierarchy(sentences, shard_size, n_words, metric):
    words, elements = naive.vectors(sentences, n_words)
    levels, placed = [], list(range(len(words)))
    while len(elements) > 1:
        clusters, close_call = naive.greedy(elements, metric)
        assume(not close_call)
        placed = [next(k for k, c in enumerate(clusters) if i in c) for i in placed]
        levels.append([k + 1 for k in placed])
        elements = [naive.weighted_sum([elements[i] for i in c], [1] * len(c)) for c in clusters]
    corpus = wl.Corpus.from_sentences(sentences, shard_size=shard_size)
    tree = wl.bigram_hierarchy(corpus, metric=metric, n_words=n_words, method="greedy")
    assert tree.levels.T.to_numpy().tolist() == levels


@given(texts, sizes, metrics, st.sampled_from(["fuzzy", "greedy"]))
def test_linkage_cut_at_a_level_gives_that_level(sentences, n_words, metric, method):
    corpus = wl.Corpus.from_sentences(sentences)
    tree = wl.bigram_hierarchy(corpus, metric=metric, n_words=n_words, method=method)
    assert is_valid_linkage(tree.linkage, throw=True)
    assert is_monotonic(tree.linkage)
    assert tree.linkage[-1, 2:].tolist() == [tree.depth, len(tree.levels)]
    for level, clusters in tree.levels.items():
        cut = fcluster(tree.linkage, level, "distance")
        assert (pd.factorize(cut)[0] + 1).tolist() == clusters.tolist()
        assert tree.cut(clusters.max()).equals(tree.at_level(level))
        assert np.isfinite(tree.shared_contexts(1, level)[["share", "lift"]]).all(axis=None)
