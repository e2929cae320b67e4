"""A few sentences for each of thousands of words and arcs, in one pass over the corpus for each."""

from collections.abc import Callable

import numpy as np

from wordcat_lab.corpus.concordance import matching_lines
from wordcat_lab.corpus.corpus import Corpus
from wordcat_lab.patterns import instances

Line = tuple[int, str, str, str]  # the document's number, left, match, right
Hits = tuple[np.ndarray, np.ndarray, np.ndarray]  # for each, the key that it shows, start and stop

WIDTH = 9  # tokens on each side
MOST_LETTERS = 110  # on each side, where tokens are long, as in unsegmented Chinese


def word_lines(corpus: Corpus, words: list[str], each: int) -> dict[str, list[Line]]:
    """The first uses of each word."""
    ids = corpus.ids(words)
    key = np.full(len(corpus.types), -1, np.int32)
    key[ids] = np.arange(len(ids))

    def hits(tokens: np.ndarray, needed: np.ndarray) -> Hits:
        starts = np.flatnonzero(np.append(needed, False)[key[tokens]])
        return key[tokens[starts]], starts, starts + 1

    return dict(zip(words, _first_lines(corpus, hits, len(words), each), strict=True))


def arc_lines(
    corpus: Corpus, arcs: list[tuple[str, str]], patterns: np.ndarray, each: int
) -> dict[tuple[str, str], list[Line]]:
    """The first instances of the patterns (their keys) with each pair of words as X and Y."""
    if not arcs:
        return {}
    packed, size = np.sort(patterns), len(corpus.types)
    ends = corpus.ids(word for arc in arcs for word in arc).reshape(-1, 2)
    roles = np.zeros(size, np.uint8)
    roles[ends] = instances.CONTENT
    roles[np.concatenate(instances.pattern_parts(packed)[1:])] |= instances.HIGH
    lookup, wanted = instances.Lookup.of(packed), ends[:, 0] * size + ends[:, 1]
    order = wanted.argsort()

    def hits(tokens: np.ndarray, needed: np.ndarray) -> Hits:
        found = instances.located(tokens, roles, lookup)[0].astype(np.int64)
        places, kinds = found >> 2, found & 3
        pairs = tokens[places].astype(np.int64) * size + tokens[places + instances.Y_AT[kinds]]
        arc = order[np.searchsorted(wanted, pairs, sorter=order).clip(max=len(order) - 1)]
        keep = (wanted[arc] == pairs) & needed[arc]
        keep[1:] &= places[1:] != places[:-1]  # `X and Y` and `of X and Y` in one place are one use
        starts, stops = places + instances.START_AT[kinds], places + instances.STOP_AT[kinds]
        return arc[keep], starts[keep], stops[keep]

    return dict(zip(arcs, _first_lines(corpus, hits, len(arcs), each), strict=True))


def _first_lines(
    corpus: Corpus, hits: Callable[[np.ndarray, np.ndarray], Hits], n_keys: int, each: int
) -> list[list[Line]]:
    """For each key, its first `each` hits in the corpus."""
    wanting = np.full(n_keys, each)
    shown: list[int] = []

    def find(tokens: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        keys, starts, stops = hits(tokens, wanting > 0)
        order = keys.argsort(kind="stable")
        nth = np.arange(len(keys)) - np.searchsorted(keys[order], keys[order])
        chosen = np.sort(order[nth < wanting[keys[order]]])
        np.subtract.at(wanting, keys[chosen], 1)
        shown.extend(keys[chosen].tolist())
        return starts[chosen], stops[chosen]

    table = matching_lines(corpus, find, width=WIDTH + 1, limit=n_keys * each)
    lines: list[list[Line]] = [[] for _ in range(n_keys)]
    columns = (table[name].tolist() for name in ("document_number", "left", "match", "right"))
    for key, number, left, match, right in zip(shown, *columns, strict=True):
        lines[key].append((number, _cut(left[::-1])[::-1], match, _cut(right)))
    return lines


def _cut(side: str) -> str:
    """The start of one side of a match, marked if the sentence goes on."""
    shown = " ".join(side.split(" ")[:WIDTH])[:MOST_LETTERS]
    return side if shown == side else f"{shown} …"
