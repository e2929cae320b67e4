"""From shared contexts back to the sentences that show them."""

import numpy as np
import pandas as pd

from wordcat_lab.corpus.concordance import matching_lines
from wordcat_lab.corpus.corpus import Corpus


def context_lines(corpus: Corpus, ids: list[int], contexts: pd.DataFrame) -> pd.DataFrame:
    """The first use of each of some words in each of the contexts, in the contexts' order."""
    offsets, tokens_wanted = contexts["offset"].to_numpy(), corpus.ids(contexts["token"])
    is_member = np.zeros(len(corpus.counts), bool)
    is_member[ids] = True
    seen: dict[tuple[int, int], None] = {}  # a context's row and a word, for each line

    def find(tokens: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        places = np.flatnonzero(is_member[tokens])[:, None]
        hits = tokens.take(places + offsets, mode="wrap") == tokens_wanted
        hits &= tokens[places + np.sign(offsets)] != 0
        which, rows = np.nonzero(hits)
        spans = []
        for place, row in zip(places[which, 0].tolist(), rows.tolist(), strict=True):
            if (line := (row, int(tokens[place]))) not in seen:
                seen[line] = None
                spans.append((place + min(offsets[row], 0), place + max(offsets[row], 0) + 1))
        starts, stops = np.array(spans, np.int64).reshape(-1, 2).T
        return starts, stops

    lines = matching_lines(corpus, find, limit=int(contexts["members"].sum()))
    rows, words = np.array(list(seen), np.int64).reshape(-1, 2).T
    return lines.assign(
        pattern=contexts["context"].array.take(rows),
        x=pd.array(corpus.types.take(words), "str"),
        y=contexts["token"].array.take(rows),
        sentence=(lines["left"] + " " + lines["match"] + " " + lines["right"]).str.strip(),
    ).iloc[np.argsort(rows, kind="stable")]
