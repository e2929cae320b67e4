"""The evidence behind some groups of words, as the tables that a result keeps."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from wordcat_lab.corpus.corpus import Corpus
from wordcat_lab.results import category_table
from wordcat_lab.semantic.contexts import FORMS
from wordcat_lab.semantic.space import Space

CONTEXTS_KEPT = 25


def explained(
    corpus: Corpus, space: Space, groups: list[np.ndarray], confidences: np.ndarray
) -> dict[str, Any]:
    """The fields of a `SemanticCategories`, for groups of rows of the space."""
    sizes = np.array([len(group) for group in groups], np.int64)
    rows = np.concatenate([np.zeros(0, np.int64), *groups])
    members = pd.DataFrame({"category": np.repeat(np.arange(len(groups)) + 1, sizes), "row": rows})
    arcs = _arcs_within(space, members)
    pairs = arcs.assign(
        source=np.minimum(arcs["source"], arcs["target"]),
        target=np.maximum(arcs["source"], arcs["target"]),
    ).drop_duplicates(["category", "source", "target"])
    joined = np.bincount(pairs["category"], minlength=len(groups) + 1)[1:]
    support = {
        "size": sizes,
        "confidence": confidences,
        "joined": joined / (sizes * (sizes - 1) // 2).clip(1),
    }
    return {
        "corpus": corpus,
        "categories": category_table(corpus, members["category"].to_numpy(), space.ids[rows]),
        "support": pd.DataFrame(support, pd.RangeIndex(1, len(groups) + 1, name="category")),
        "patterns": space.coordination.patterns.copy(),
        "pattern_keys": space.coordination.keys,
        "link_table": arcs.assign(
            source=_spelt(corpus, arcs["source"]),
            target=_spelt(corpus, arcs["target"]),
            pattern=space.coordination.patterns["pattern"].array.take(arcs["pattern"]),
        ),
        "context_table": shared_contexts(corpus, space, members, CONTEXTS_KEPT),
    }


def _arcs_within(space: Space, members: pd.DataFrame) -> pd.DataFrame:
    ids = space.ids[members["row"]]
    sources, targets = (
        pd.DataFrame({"category": members["category"], end: ids}) for end in ("source", "target")
    )
    arcs = space.coordination.arcs.merge(sources).merge(targets)
    arcs = arcs.sort_values(["category", "count"], ascending=[True, False], kind="stable")
    return arcs[["category", "source", "target", "pattern", "count"]].reset_index(drop=True)


def shared_contexts(corpus: Corpus, space: Space, members: pd.DataFrame, most: int) -> pd.DataFrame:
    """For each category, the contexts that two members or more have, the most telling first."""
    counts, category = space.contexts, members["category"].to_numpy()
    shape = category.max(initial=0) + 1, counts.shape[0]
    holds = sparse.csr_array((np.ones(len(members), np.float32), (category, members["row"])), shape)
    users, totals = holds @ counts.sign(), holds @ counts
    users.sort_indices()
    totals.sort_indices()
    shared = np.flatnonzero(users.data >= 2)
    owner, column = totals.tocoo().row[shared], totals.indices[shared]
    usual = counts.sum(axis=0, dtype=float) / max(counts.sum(dtype=float), 1)
    lift = totals.data[shared] / totals.sum(axis=1, dtype=float)[owner] / usual[column]
    order = np.lexsort((-(users.data[shared] - 1) * np.log(lift), owner))
    order = order[lift[order] > 1]
    order = order[np.arange(len(order)) - np.searchsorted(owner[order], owner[order]) < most]
    tokens, places = np.divmod(column[order], len(FORMS))
    spelt = zip(places.tolist(), corpus.words(space.context_ids[tokens]), strict=True)
    columns = {
        "category": owner[order].astype(np.int64),
        "context": pd.array([FORMS[place].format(token) for place, token in spelt], "str"),
        "members": users.data[shared][order].astype(np.int64),
        "count": totals.data[shared][order].astype(np.int64),
        "lift": lift[order],
    }
    return pd.DataFrame(columns)


def _spelt(corpus: Corpus, ids: pd.Series) -> Any:
    return pd.array(corpus.types.take(ids.to_numpy()), "str")
