"""From words back to the pattern instances and sentences that join them."""

import numpy as np
import pandas as pd

from wordcat_lab.corpus.concordance import matching_lines
from wordcat_lab.corpus.corpus import Corpus
from wordcat_lab.patterns import instances, naming
from wordcat_lab.patterns.instances import START_AT, STOP_AT, Y_AT


def instance_lines(
    corpus: Corpus,
    roles: np.ndarray,
    patterns: np.ndarray,
    these: list[int] | None,
    those: list[int] | None,
    limit: int | None,
) -> pd.DataFrame:
    """The instances of `patterns` that join one of `these` word ids to one of `those`.

    None stands for any word.
    """
    lookup = instances.Lookup.of(patterns)
    is_this, is_that = np.full(len(roles), these is None), np.full(len(roles), those is None)
    is_this[these or []] = is_that[those or []] = True
    details = [np.zeros((3, 0), np.int64)]

    def find(tokens: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        found, numbers = instances.located(tokens, roles, lookup)
        places, kinds = (found >> 2).astype(np.int64), found & 3
        x, y = tokens[places], tokens[places + Y_AT[kinds]]
        hits = np.flatnonzero((is_this[x] & is_that[y] | is_this[y] & is_that[x]) & (x != y))
        details.append(np.stack([numbers[hits], x[hits], y[hits]]))
        return places[hits] + START_AT[kinds[hits]], places[hits] + STOP_AT[kinds[hits]]

    lines = matching_lines(corpus, find, limit=limit)
    numbers, x, y = np.hstack(details)[:, : len(lines)]
    lines.insert(0, "pattern", pd.array(naming.names_of(corpus, patterns), "str").take(numbers))
    lines.insert(1, "x", pd.array(corpus.types.take(x), "str"))
    lines.insert(2, "y", pd.array(corpus.types.take(y), "str"))
    sentences = (lines["left"] + " " + lines["match"] + " " + lines["right"]).str.strip()
    lines.insert(7, "sentence", sentences)
    return lines
