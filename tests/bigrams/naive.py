"""Bigram clustering as the manual states it, in plain Python, to test the fast code against."""

import math
from collections import Counter
from fractions import Fraction
from itertools import combinations


def vectors(sentences, n_words, stop_words=()):
    """The clustered words, and each one's pair of vectors."""
    counts = Counter(t for s in sentences for t in s if any(c.isalnum() for c in t))
    ranked = sorted(counts, key=lambda word: (-counts[word], word))
    contexts, words = ranked[:n_words], [w for w in ranked if w not in stop_words][:n_words]
    pairs = Counter(pair for s in sentences for pair in zip(s, s[1:], strict=False))
    return words, [
        ([pairs[w, c] for c in contexts], [pairs[c, w] for c in contexts]) for w in words
    ]


def ranks(x):
    return [sum(b < a for b in x) + Fraction(sum(b == a for b in x) + 1, 2) for a in x]


def angle(x, y):
    squares = sum(a * a for a in x) * sum(b * b for b in y)
    return 1 - sum(a * b for a, b in zip(x, y, strict=True)) / math.sqrt(squares) if squares else 1


def spearman(x, y):
    mean = Fraction(len(x) + 1, 2)
    return angle(*([rank - mean for rank in ranks(v)] for v in (x, y)))


def rank_difference(x, y):
    pairs = zip(ranks(x), ranks(y), strict=True)
    return float(sum((a - b) ** 2 for a, b in pairs) / max(len(x) - 1, 1) ** 2)


METRICS = {
    "manhattan": lambda x, y: sum(abs(a - b) for a, b in zip(x, y, strict=True)),
    "euclidean": math.dist,
    "angle": angle,
    "spearman": spearman,
    "rank_difference": rank_difference,
    "combined": lambda x, y: angle(x, y) + spearman(x, y),
}


def distance(a, b, metric):
    return sum(METRICS[metric](x, y) for x, y in zip(a, b, strict=True))


def matrix(elements, metric):
    return [[0 if a is b else distance(a, b, metric) for b in elements] for a in elements]


def weighted_sum(elements, weights):
    sides = zip(*elements, strict=True)
    return tuple(
        [sum(u * x for u, x in zip(weights, xs, strict=True)) for xs in zip(*side, strict=True)]
        for side in sides
    )


def fuzzy(d, q):
    """The clusters in order, their centroids, and each element's memberships of them."""
    everyone = range(len(d))
    sets = []
    for i in everyone:
        pair = {i, min((j for j in everyone if j != i), key=lambda j: d[i][j])}
        overlapping = [s for s in sets if s & pair]
        sets = [s for s in sets if not s & pair] + [pair.union(*overlapping)]
    sets.sort(key=min)
    centroids = [min(combinations(sorted(s), 2), key=lambda p: d[p[0]][p[1]]) for s in sets]

    def to(i, centroid):
        return (d[i][centroid[0]] + d[i][centroid[1]]) / 2

    clusters = {}
    for i in everyone:
        own = [c for c in centroids if i in c]
        clusters.setdefault(min(own or centroids, key=lambda c: to(i, c)), []).append(i)
    shares = []
    for i in everyone:
        gaps = [to(i, centroid) for centroid in clusters]
        row = [gap == 0 if 0 in gaps else (1 / gap) ** (1 / (q - 1)) for gap in gaps]
        shares.append([u / sum(row) for u in row])
    return list(clusters.values()), list(clusters), shares


def greedy(elements, metric):
    """The clusters in order, and whether two choices were ever as near as rounding."""
    clusters, free, close_call = [], list(range(len(elements))), False
    while free:
        i = free.pop(0)
        sums = [weighted_sum([elements[m] for m in c], [1] * len(c)) for c in clusters]
        centres = [
            [[x / len(c) for x in side] for side in total]
            for c, total in zip(clusters, sums, strict=True)
        ]
        gaps = [distance(elements[i], e, metric) for e in centres + [elements[j] for j in free]]
        best = gaps.index(min(gaps))
        close_call |= sum(gap < gaps[best] + 1e-6 for gap in gaps) > 1
        if best < len(clusters):
            clusters[best].append(i)
        else:
            clusters.append([i, free.pop(best - len(clusters))])
    return [sorted(c) for c in clusters], close_call
