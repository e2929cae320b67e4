"""The neighbours that mark each class: the evidence for it."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from wordcat_lab.bigrams.contexts import SIDES
from wordcat_lab.classes.pairs import Pairs
from wordcat_lab.corpus.corpus import Corpus

KEPT = 50  # contexts of each class
EDGES = ("⟨end⟩", "⟨start⟩")  # of a sentence, in the order of SIDES


def marking_contexts(corpus: Corpus, pairs: Pairs, ids: np.ndarray, of: np.ndarray) -> pd.DataFrame:
    """The best `KEPT` contexts of each class, where word `ids[i]` has class `of[i]`, from 0."""
    members = csr_array((np.ones(len(ids), int), (of, ids)), (of.max() + 1, len(corpus.types)))
    tokens, tables = members @ corpus.counts, []
    for (name, form), edge, side in zip(
        SIDES, EDGES, (pairs.following, pairs.preceding), strict=True
    ):
        counts = (members @ side).tocoo()
        users = members @ csr_array((side.data > 0, side.indices, side.indptr), side.shape)
        share = counts.data / tokens[counts.row]
        lift = share * corpus.counts.sum() / corpus.counts[counts.col]
        score = share * np.log(lift)
        best = _best(counts.row, score)
        words = [word or edge for word in corpus.words(counts.col[best])]
        columns = {
            "category": counts.row[best].astype(np.int64) + 1,
            "context": pd.array([form.format(word) for word in words], "str"),
            "side": pd.array([name] * len(words), "str"),
            "word": pd.array(words, "str"),
            "members": users.data[best],
            "count": counts.data[best],
            "share": share[best],
            "lift": lift[best],
            "score": score[best],
        }
        tables.append(pd.DataFrame(columns))
    table = pd.concat(tables, ignore_index=True)
    best = _best(table["category"].to_numpy(), table.pop("score").to_numpy())
    return table.iloc[best].reset_index(drop=True)


def _best(classes: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """The positions of each class's highest scores, class after class."""
    order = np.lexsort((-scores, classes))
    ranks = np.arange(len(order)) - classes[order].searchsorted(classes[order])
    return order[ranks < KEPT]
