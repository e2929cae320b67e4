"""Exchange clustering: take each word out in turn, and put it in the class that suits it best.

The score of a clustering is the log-likelihood of a class bigram model, which up to a constant is
the mutual information of adjacent classes times the number of pairs:

    Σ N(c, d) log N(c, d) − (1 − breadth) Σ [N(c, ·) log N(c, ·) + N(·, c) log N(·, c)]

A word's choice also counts `spelling` × log P(class | its spelling).
"""

from dataclasses import dataclass

import numpy as np
from numba import njit
from scipy.sparse import csr_array

from wordcat_lab.classes.pairs import Pairs, class_pairs
from wordcat_lab.classes.spelling import class_odds, count_word
from wordcat_lab.classes.xlogx import log, xlogx

Rows = tuple[np.ndarray, np.ndarray, np.ndarray]  # a CSR table's starts, columns and values


@dataclass(frozen=True)
class Objective:
    damped: bool  # whether a pair counts as the square root of its count
    spelling: float
    breadth: float  # above 0, a class must earn its split from another


OBJECTIVES = {
    "grammar": Objective(damped=True, spelling=1.5, breadth=0.04),
    "information": Objective(damped=False, spelling=0.0, breadth=0.0),
}


def sweep(
    pairs: Pairs,
    classes: np.ndarray,
    k: int,
    ids: np.ndarray,
    features: np.ndarray,
    objective: Objective,
    times: int = 1,
) -> None:
    """Move the words `ids` among the classes below `k`, in order. No class is left empty.

    `classes` holds every token's, and is changed. `features` has a row for each of `ids`.
    """
    table = class_pairs(pairs, classes, max(k, classes.max() + 1))
    sides = _rows(pairs.following), _rows(pairs.preceding)
    tables = np.stack([table.T, table]).copy()
    spelt = np.zeros((features.max() + 2, k + 1), np.float32)  # see `count_word`
    weights = objective.spelling, objective.breadth
    _sweep(sides, tables, classes, ids, features, spelt, *weights, times)


def _rows(table: csr_array) -> Rows:
    return table.indptr, table.indices, table.data


@njit(cache=True, nogil=True, error_model="numpy")
def _sweep(
    sides: tuple[Rows, Rows],
    tables: np.ndarray,
    classes: np.ndarray,
    ids: np.ndarray,
    features: np.ndarray,
    spelt: np.ndarray,
    spelling: float,
    breadth: float,
    times: int,
) -> None:
    """`tables[side, d, c]` counts class d on that side of class c. `terms` keeps its n log n."""
    size, k = tables.shape[1], spelt.shape[1] - 1
    margins, terms = np.zeros((2, size)), np.zeros((2, size, size))
    for side, d, c in np.ndindex(2, size, size):
        margins[side, c] += tables[side, d, c]
        terms[side, d, c] = xlogx(float(tables[side, d, c]))
    for i, word in enumerate(ids):
        if classes[word] < k:
            count_word(spelt, features[i], classes[word], 1)
    near = np.zeros((2, size))  # the word's neighbours by class, without the word itself
    met, n_met = np.zeros((2, size + 1), np.uint32), np.zeros(2, np.int64)  # where `near` isn't 0
    totals, gains, odds = np.zeros(2), np.zeros(k), np.zeros(k)

    def gather(word: int) -> float:
        repeats = 0.0
        for side in range(2):
            starts, tokens, counts = sides[side]
            for j in range(n_met[side]):
                near[side, met[side, j]] = 0
            found, total = 0, 0.0
            for at in range(np.uint64(starts[word]), np.uint64(starts[word + 1])):
                total += counts[at]
                if tokens[at] == word:
                    repeats = counts[at]
                else:
                    d = np.uint32(classes[np.uint32(tokens[at])])
                    met[side, found] = d
                    found += near[side, d] == 0
                    near[side, d] += counts[at]
            n_met[side], totals[side] = found, total
        return repeats

    def add(side: int, d: int, c: int, count: float) -> None:
        total = tables[side, d, c] + count
        tables[side, d, c] = tables[1 - side, c, d] = total
        terms[side, d, c] = terms[1 - side, c, d] = xlogx(total)

    def shift(c: int, repeats: float, sign: int) -> None:
        for side in range(2):
            margins[side, c] += sign * totals[side]
            for j in range(n_met[side]):
                add(side, met[side, j], c, sign * near[side, met[side, j]])
        add(0, c, c, sign * repeats)

    def weigh(repeats: float) -> None:
        gains[:] = 0
        for side in range(2):
            total = totals[side]
            for c in range(k):
                before = margins[side, c]
                gains[c] -= (1 - breadth) * (xlogx(before + total) - xlogx(before))
            for j in range(n_met[side]):
                d = met[side, j]
                count = near[side, d]
                for c in range(k):
                    gains[c] += xlogx(tables[side, d, c] + count) - terms[side, d, c]
        for c in range(k):  # pairs within the class fall in one cell, from either side
            after, before = near[0, c], near[1, c]
            if repeats + after * before > 0:
                cell = tables[0, c, c]
                gains[c] += xlogx(cell + after + before + repeats) + terms[0, c, c]
                gains[c] -= xlogx(cell + after) + xlogx(cell + before)

    for _ in range(times):
        for i, word in enumerate(ids):
            old = classes[word]
            if old < k:
                if spelt[-1, old] == 1:
                    continue
                count_word(spelt, features[i], old, -1)
            repeats = gather(word)
            shift(old, repeats, -1)
            weigh(repeats)
            if spelling:
                class_odds(spelt, features[i], odds)
                for c in range(k):
                    gains[c] += spelling * log(odds[c])
            new = int(gains.argmax())
            classes[word] = new
            shift(new, repeats, 1)
            count_word(spelt, features[i], new, 1)
