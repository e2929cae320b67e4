"""A flag for each keyword argument of reading and of the methods, under the argument's name."""

import math
import shlex
from argparse import Action, ArgumentError, ArgumentTypeError, BooleanOptionalAction
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

Flags = dict[str, dict[str, Any]]  # keyword argument → what argparse needs

SOURCE = "a file, folder, glob, archive, saved corpus or catalogue name"
EXPORTS = ("csv", "xlsx", "graphml", "newick", "paths", "svg", "pdf", "png", "saved")
USUAL_K = 45
_SPELLINGS = {
    "lowercase": "--keep-case",
    "numerals": "--no-numerals",
    "hierarchy": "--bigram-method",
    "seeds": "--grow",
    "n": "--grow-size",
    "semantic_patterns": "--no-semantic-patterns",
}
# A flag's name → its keyword argument, where two methods would claim one name.
KEYWORDS = {
    "hierarchy": "method",
    "semantic_words": "n_words",
    "semantic_min_size": "min_size",
    "semantic_patterns": "use_patterns",
}


def spelt(name: str) -> str:
    return _SPELLINGS.get(name, f"--{name.replace('_', '-')}")


def _float(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return math.nan


def number(least: float, *, strictly: bool = False) -> Callable[[str], float]:
    def convert(text: str) -> float:
        value = _float(text)
        if not math.isfinite(value) or value < least or (strictly and value == least):
            bound = "above" if strictly else "of at least"
            raise ArgumentTypeError(f"give a number {bound} {least}, not {text!r}")
        return int(value) if value.is_integer() else value

    return convert


def whole(least: int) -> Callable[[str], int]:
    def convert(text: str) -> int:
        if not (value := _float(text)).is_integer() or value < least:
            raise ArgumentTypeError(f"give a whole number of at least {least}, not {text!r}")
        return int(value)

    return convert


def _metric(text: str) -> str | dict[str, float]:
    if "=" not in text and "," not in text:
        return text
    terms = (term.partition("=") for term in text.split(","))
    return {name.strip(): number(0)(weight or "1") for name, _, weight in terms}


def _words(text: str) -> list[str]:
    return text.replace(",", " ").split()


def _value(metavar: str, convert: Callable[[str], Any], text: str, **more: Any) -> dict[str, Any]:
    return {"metavar": metavar, "type": convert, "help": text, **more}


class _Once(Action):
    """For a flag whose second use means "this too". To keep only the last would lose text."""

    def __call__(self, parser: Any, namespace: Any, value: Any, option_string: Any = None) -> None:
        if getattr(namespace, self.dest, value) != value:
            raise ArgumentError(self, "it takes one value, so join the two into one first")
        setattr(namespace, self.dest, value)


READING: Flags = {
    "column": _value("NAME", str, "the column of a table that holds the text", action=_Once),
    "encoding": _value("NAME", str, "the files' encoding, instead of a guess"),
    "format": _value("NAME", str, "the files' format, instead of their extension's"),
    "layer": {"choices": ["form", "lemma"], "help": "what to read of annotated files"},
    "lowercase": {"action": "store_false", "help": "keep Navy and navy apart"},
    "line_sentences": {"action": "store_true", "help": "every line end ends a sentence"},
    "token_pattern": _value("REGEX", str, "a regular expression that matches a token"),
    "tokenizer": _value("MODULE:FUNCTION", str, "splits a sentence, such as jieba:lcut"),
    "stop_words": _value("FILE", Path, "words to keep out of categories", action=_Once),
    "numerals": {"action": "store_false", "help": "keep words without a letter out of categories"},
}
PATTERNS: Flags = {
    "th": _value("RATE", number(0), "a high-frequency word has more uses per million words"),
    "tc": _value("RATE", number(0), "a content word has fewer"),
    "tp": _value("RATE", number(0), "a pattern with fewer is dropped"),
    "zt": _value("N", whole(0), "a pattern must be in the top N of a symmetry measure"),
    "zb": _value("N", whole(0), "and in the bottom N of none"),
    "top_in": {"choices": ["any", "all"], "help": "in the top of any measure, or of all three"},
    "punctuation": {"action": BooleanOptionalAction, "help": "let marks make patterns: X , Y"},
    "clique_size": _value("N", whole(2), "words in the cliques that start categories"),
    "merge": {"choices": ["greedy", "transitive", "none"], "help": "how clique sets are merged"},
    "window_size": _value("WORDS", whole(1), "find categories in windows of this size"),
    "min_windows": _value("N", whole(1), "windows in which a category must appear"),
    "agreement": {"choices": ["exact", "overlap"], "help": "what counts as appearing"},
    "include": _value("PATTERN", str, "force one in, such as 'X and Y'", action="append"),
    "exclude": _value("PATTERN", str, "force one out; both can be repeated", action="append"),
    "min_arc_count": _value("N", whole(1), "drop arcs seen fewer times"),
    "min_size": _value("N", whole(1), "hide smaller categories"),
}
BIGRAMS: Flags = {
    "metric": _value(
        "NAME",
        _metric,
        "combined (default), angle, spearman, rank_difference, manhattan or euclidean; "
        "or weights, such as angle=1,spearman=2",
    ),
    "n_words": _value("N", whole(2), "how many frequent words to cluster (default: 1000)"),
    "q": _value("Q", number(1, strictly=True), "the fuzziness, above 1 (default: 2)"),
    "hierarchy": {"choices": ["fuzzy", "greedy"], "help": "the paper's method, or its baseline"},
}
SEMANTIC: Flags = {
    "semantic_words": _value("N", whole(2), "how many frequent words to group (default: 10000)"),
    "semantic_min_size": _value("N", whole(2), "hide smaller categories (default: 4)"),
    "semantic_patterns": {"action": "store_false", "help": "use contexts alone"},
    "sample_words": _value("N", whole(1), "the most words of text to count (default: 50000000)"),
}
CLASSES: Flags = {
    "k": _value("N", whole(1), f"how many classes (default: {USUAL_K}, or fewer in a tiny corpus)"),
    "objective": {
        "choices": ["grammar", "information"],
        "help": "seek parts of speech (default), or mutual information alone",
    },
}
GROWING: Flags = {
    "seeds": _value("WORDS", _words, "seeds such as army,navy; can be repeated", action="append"),
    "avoid": _value("WORDS", _words, "words to stay away from", action="extend"),
    "n": _value("N", whole(1), "how many members to list (default: 20)"),
}
RESOURCES: Flags = {
    "threads": _value("N", whole(1), "use at most N threads (default: all usable cores)"),
    "scheduler": _value("ADDRESS", str, "count on the workers of this Dask scheduler"),
    "progress": {"action": BooleanOptionalAction, "help": "show bars (default: in a terminal)"},
}


class Method(NamedTuple):
    function: str
    title: str
    flags: Flags


METHODS = {
    "patterns": Method("symmetric_categories", "Symmetric patterns", PATTERNS),
    "bigrams": Method("bigram_hierarchy", "Bigram clustering", BIGRAMS),
    "semantic": Method("semantic_categories", "Semantic categories", SEMANTIC),
    "classes": Method("word_classes", "Word classes", CLASSES),
}
METHOD_ALIASES = {"symmetric": "patterns", "bigram": "bigrams"} | {
    method.function: name for name, method in METHODS.items()
}


def typed(options: dict[str, Any]) -> str:
    """Keyword arguments of `symmetric_categories` as the flags that would set them."""
    words = []
    for name, value in options.items():
        if isinstance(value, bool):
            words.append(spelt(name) if value else f"--no-{name}")
        else:
            for each in value if isinstance(value, list | tuple) else [value]:
                words += [spelt(name), "none" if each is None else str(each)]
    return shlex.join(words)
