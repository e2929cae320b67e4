"""Patterns' names, such as `from X to Y`, and their packed keys."""

import difflib

import numpy as np

from wordcat_lab.corpus.corpus import Corpus
from wordcat_lab.patterns.instances import pattern_key, pattern_parts

_SHAPES = ("X {0} Y", "X {0} Y {1}", "X {0} {1} Y", "{0} X {1} Y")


def names_of(corpus: Corpus, keys: np.ndarray) -> list[str]:
    kinds, first, second = pattern_parts(keys)
    rows = zip(kinds.tolist(), corpus.words(first), corpus.words(second), strict=True)
    return [_SHAPES[kind].format(a, b) for kind, a, b in rows]


def key_of(corpus: Corpus, name: str, known: list[str]) -> int:
    """The key of a pattern as someone typed it. An error suggests names from `known`."""
    parts = name.split()
    for kind, shape in enumerate(shape.split() for shape in _SHAPES):
        if len(shape) != len(parts):
            continue
        pairs = list(zip(shape, parts, strict=True))
        if all(part.upper() == slot for slot, part in pairs if slot in "XY"):
            ids = [corpus.find(part) for slot, part in pairs if slot not in "XY"]
            if min(ids) > 0:
                return pattern_key(kind, ids[0], ids[-1])
    raise unknown_pattern(
        name, known, "A pattern is words of the corpus around X and Y, such as 'from X to Y'."
    )


def unknown_pattern(name: str, known: list[str], advice: str) -> ValueError:
    near = difflib.get_close_matches(name, known[:5000], n=3)
    hint = f" Did you mean {' or '.join(map(repr, near))}?" if near else ""
    return ValueError(f"Unknown pattern {name!r}. {advice}{hint}")
