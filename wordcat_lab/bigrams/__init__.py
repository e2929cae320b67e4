"""Bigram clustering (Korkmaz and Üçoluk 1998), a stage at a time.

`wl.bigram_hierarchy` counts `bigram_vectors`, and then repeats `distances`, `fuzzy_level` (or
`greedy_level`) and `cluster_vectors` until one cluster is left. Each stage also takes toy input:

>>> line = {"w1": 0, "w2": 3, "w3": 5, "w4": 8}
>>> greedy_level(line, metric="manhattan").groups
{1: ['w1', 'w2'], 2: ['w3', 'w4']}
>>> fuzzy_level(distances(line, metric="manhattan")).centroids
{1: ('w2', 'w3')}
"""

from wordcat_lab.bigrams.comparison import agreement, distance_by_frequency
from wordcat_lab.bigrams.fuzzy import fuzzy_level, memberships
from wordcat_lab.bigrams.greedy import greedy_level
from wordcat_lab.bigrams.level import Level, cluster_vectors
from wordcat_lab.bigrams.matrix import distances
from wordcat_lab.bigrams.metrics import METRICS
from wordcat_lab.bigrams.result import BigramHierarchy
from wordcat_lab.bigrams.vectors import MAX_WORDS, Vectors, bigram_vectors

__all__ = [
    "MAX_WORDS",
    "METRICS",
    "BigramHierarchy",
    "Level",
    "Vectors",
    "agreement",
    "bigram_vectors",
    "cluster_vectors",
    "distance_by_frequency",
    "distances",
    "fuzzy_level",
    "greedy_level",
    "memberships",
]
