"""The contexts that some words have in common: why they were clustered."""

import numpy as np
import pandas as pd

from wordcat_lab.bigrams.vectors import Vectors

SIDES = (("after", "_ {}"), ("before", "{} _"))  # in the order of `Vectors.sides`


def shared_contexts(vectors: Vectors, members: np.ndarray, count: int) -> pd.DataFrame:
    """The `count` contexts that best set these elements apart. See `BigramHierarchy`."""
    tables = []
    for (name, form), side in zip(SIDES, vectors.sides, strict=True):
        own = side[members].tocoo()
        shares = own.data / own.sum(axis=1)[own.row]
        size = side.shape[1]
        users = np.bincount(own.col, minlength=size)
        shared = np.flatnonzero(users >= 2)
        # Averaging square roots keeps one member's idiom from passing for the habit of all.
        typical = (np.bincount(own.col, np.sqrt(shares), size)[shared] / len(members)) ** 2
        lift = typical / (side.sum(axis=0)[shared] / max(side.sum(), 1))
        words = vectors.contexts[shared]
        columns = {
            "context": pd.array([form.format(word) for word in words], "str"),
            "side": pd.array([name] * len(words), "str"),
            "word": words,
            "members": users[shared],
            "count": own.sum(axis=0)[shared],
            "share": typical,
            "lift": lift,
        }
        tables.append(pd.DataFrame(columns))
    table = pd.concat(tables, ignore_index=True)
    score = table["share"].to_numpy() * np.log1p(table["lift"].to_numpy())
    return table.iloc[np.argsort(-score, kind="stable")[:count]].reset_index(drop=True)
