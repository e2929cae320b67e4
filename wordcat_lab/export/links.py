"""Which patterns join which words, in one form for every method that uses patterns."""

from typing import Any

import numpy as np
import pandas as pd

from wordcat_lab.patterns import graph, networks

ENDS = ["source", "target"]
COLUMNS = [*ENDS, "pattern", "count"]


def links_of(result: Any, *, whole: bool = False) -> pd.DataFrame:
    """Source, target, pattern and count, among the categories' words or in the `whole` of G."""
    if result.function != "symmetric_categories":
        return result.link_table[COLUMNS].drop_duplicates(ignore_index=True)
    words = result.word_counts.index
    shown = np.append(False, words.isin(result.categories["word"]) | whole)
    tables = [
        networks.arc_table(graph.among(arcs, shown), words).assign(pattern=name)[COLUMNS]
        for name, arcs in result._parts(None).items()
    ]
    if not tables:
        return pd.DataFrame(columns=COLUMNS).astype("str").astype({"count": int})
    links = pd.concat(tables, ignore_index=True)
    if (least := result.parameters["min_arc_count"]) > 1:
        links = links[links.groupby(ENDS)["count"].transform("sum") >= least]
    return links


def totals(links: pd.DataFrame) -> pd.DataFrame:
    """A row an arc: source, target, its count by all patterns, and whether it is symmetric."""
    arcs = links.groupby(ENDS, sort=False, as_index=False)["count"].sum()
    forth, back = (pd.MultiIndex.from_frame(arcs[ends]) for ends in (ENDS, ENDS[::-1]))
    return arcs.assign(symmetric=forth.isin(back))


def by_arc(links: pd.DataFrame) -> dict[tuple[str, str], dict[str, int]]:
    """Source and target → pattern → count."""
    arcs: dict[tuple[str, str], dict[str, int]] = {}
    for source, target, name, count in zip(*(links[c].tolist() for c in COLUMNS), strict=True):
        arcs.setdefault((source, target), {})[name] = count
    return arcs
