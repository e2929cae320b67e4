"""One level of the paper's baseline, in which the order of the elements decides."""

from typing import Any

import numpy as np
from scipy.sparse import csr_array

from wordcat_lab.bigrams.level import Level, make_level
from wordcat_lab.bigrams.matrix import distance_matrix, nearest
from wordcat_lab.bigrams.metrics import Block, Metric, Terms, plain_blas, terms_of
from wordcat_lab.bigrams.vectors import Vectors, as_vectors


def greedy_level(vectors: Any, *, metric: Metric = "combined") -> Level:
    """Go through the elements in order, and join each free one to whatever is nearest.

    That is another free element, or the centre (mean) of a cluster already formed. Ties go to the
    earliest cluster, and then to the earliest element. Centres need `vectors`, as for `distances`.

    >>> greedy_level({"w1": 0, "w2": 3, "w3": 5, "w4": 8}, metric="manhattan").groups
    {1: ['w1', 'w2'], 2: ['w3', 'w4']}
    """
    vectors, terms = as_vectors(vectors), terms_of(metric)
    if len(vectors) < 2:
        raise ValueError("Clustering needs the vectors of at least 2 elements, not of 1.")
    matrix = distance_matrix(vectors, terms)
    return cluster_greedily(vectors, terms, matrix, nearest(matrix, 1)[0])


def cluster_greedily(
    vectors: Vectors, terms: Terms, matrix: np.ndarray, neighbours: np.ndarray
) -> Level:
    """`greedy_level`, given the distances between the elements and what `nearest` finds."""
    clusters, gaps = np.full(len(vectors), -1), np.zeros(len(vectors))
    founders: list[tuple[int, int]] = []
    sides = [_Centres(side, terms) for side in vectors.sides]
    with plain_blas():
        for element in range(len(vectors)):
            if clusters[element] >= 0:
                continue
            free = np.flatnonzero(clusters < 0)[1:]
            to_centres = sum(side.distances(element, len(founders)) for side in sides)
            choices = np.append(to_centres, matrix[element, free])
            best, joining = int(choices.argmin()), [element]
            if best >= len(founders):
                joining.append(free[best - len(founders)])
                best = len(founders)
                founders.append((element, joining[1]))
            clusters[joining], gaps[joining] = best, choices.min()
            for side in sides:
                side.add(joining, best)
    return make_level(
        vectors.elements,
        nearest=neighbours[:, 0],
        sets=clusters,
        centroids=np.array(founders),
        clusters=clusters,
        gaps=gaps,
        memberships=np.eye(len(founders))[clusters],
    )


class _Centres:
    """The clusters' mean vectors on one side, kept ready for each kernel."""

    def __init__(self, side: csr_array, terms: Terms) -> None:
        self.side, self.terms = side, terms
        shape = side.shape[0] // 2, side.shape[1]
        self.sums, self.sizes = np.zeros(shape), np.zeros(shape[0])
        self.blocks = [Block(np.zeros(shape), np.zeros(shape[0])) for _ in terms]

    def distances(self, element: int, count: int) -> np.ndarray:
        """From an element to each of the first `count` centres."""
        vector, total = self._vector(element), np.zeros(count)
        for (kernel, weight), centres in zip(self.terms, self.blocks, strict=True):
            total += weight * kernel.between(centres[:count], kernel.prepare(vector[None]))[:, 0]
        return total

    def add(self, elements: list[int], cluster: int) -> None:
        for element in elements:
            self.sums[cluster] += self._vector(element)
        self.sizes[cluster] += len(elements)
        for (kernel, _), centres in zip(self.terms, self.blocks, strict=True):
            centre = kernel.prepare(self.sums[None, cluster] / self.sizes[cluster])
            centres.values[cluster], centres.squares[cluster] = centre.values[0], centre.squares[0]

    def _vector(self, element: int) -> np.ndarray:
        side, vector = self.side, np.zeros(self.side.shape[1])
        stored = slice(side.indptr[element], side.indptr[element + 1])
        vector[side.indices[stored]] = side.data[stored]
        return vector
