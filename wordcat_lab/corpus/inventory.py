"""The table of documents, and the warnings that a load ends with."""

import warnings
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from wordcat_lab.corpus.digests import continued
from wordcat_lab.corpus.parts import OWN_COLUMNS

if TYPE_CHECKING:
    from wordcat_lab.corpus.corpus import Corpus

_NAMED = 10  # files that one warning names before it points to the table
# Scripts written without spaces, and a mean word length that segmented text never reaches.
_UNSPACED = {r"[\p{Han}\p{Hiragana}\p{Katakana}]": 4, r"[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]": 12}

# What HTML leaves behind in plain text: a mark, and the words that come with it.
_MARKUP = {"&": ["amp", "nbsp", "quot", "lt", "gt"], "<": ["br", "p", "div", "span", "href"]}


class CorpusWarning(UserWarning):
    """Something about a load that deserves a look."""


def document_table(notes: Sequence[dict[str, Any]]) -> tuple[pd.DataFrame, np.ndarray]:
    """A row a document, pieces joined, and each document's length in tokens."""

    def column(name: str, dtype: Any) -> np.ndarray:
        return np.array([value for note in notes for value in note[name]], dtype)

    continues, hashes = column("continues", bool), column("hash", np.uint64)
    lengths, first = column("tokens", np.int64), np.flatnonzero(~continues)
    last = np.append(first[1:], len(continues))[: len(first)] - 1  # ASCII may turn out to be more
    owner = first[np.cumsum(~continues) - 1]
    for piece in np.flatnonzero(continues):
        whole = int(hashes[owner[piece]])
        hashes[owner[piece]] = continued(whole, int(hashes[piece]), int(lengths[piece]))
    table = pd.DataFrame(
        {
            "name": pd.array(column("name", object)[first], "str"),
            "words": np.add.reduceat(column("words", np.int64), first),
            "encoding": pd.array(column("encoding", object)[last], "str"),
        }
    )
    original = table["name"].groupby(hashes[first]).transform("first")
    repeated = pd.Series(hashes[first]).duplicated() & (table["words"] > 0)
    if repeated.any():
        table["duplicate_of"] = original.where(repeated)
    for name in dict.fromkeys(name for note in notes for name in note["metadata"]):
        values = [v for n in notes for v in n["metadata"].get(name, [None] * len(n["name"]))]
        table[name] = _typed(np.array(values, object)[first])
    return table, np.add.reduceat(lengths, first)


def _typed(values: np.ndarray) -> pd.Series:
    """A column of one type: numbers or truth values if all are, or else text."""
    kind = pd.api.types.infer_dtype(values, skipna=True)
    if kind in ("integer", "boolean") and pd.isna(values).any():
        return pd.Series(values, dtype="Int64" if kind == "integer" else "boolean")
    dtypes = {"integer": int, "boolean": bool, "floating": float, "mixed-integer-float": float}
    return pd.Series(values, dtype=dtypes.get(kind, "str"))


def listing(items: Sequence[str], separator: str = "; ") -> str:
    more = f"{separator}and {len(items) - _NAMED:,} more" if len(items) > _NAMED else ""
    return separator.join(items[:_NAMED]) + more


def skipped_listing(skipped: Sequence[Sequence[str]]) -> str:
    return listing([why if name in why else f"{name}: {why}" for name, why in skipped], " | ")


def warn_of_files(notes: Sequence[dict[str, Any]], documents: pd.DataFrame) -> None:
    """One warning for each kind of thing to check, however many files it concerns."""
    if skipped := [item for note in notes for item in note["skipped"]]:
        _warn(
            f"{len(skipped):,} file(s) could not be read, or not in full; corpus.skipped lists "
            f"them. {skipped_listing(skipped)}"
        )
    if guessed := {name: rest for note in notes for name, *rest in note["guessed"]}:
        files = [f"{name} as {code} ({sample})" for name, (code, sample) in guessed.items()]
        _warn(
            f"{len(files):,} file(s) are not in Unicode, so their encoding is a guess. Check these "
            f"words, and pass encoding= if they look wrong: {listing(files)}. "
            "corpus.documents shows every file's encoding."
        )
    if "duplicate_of" in documents:
        copies = documents.dropna(subset="duplicate_of")
        pairs = (copies["name"] + " = " + copies["duplicate_of"]).tolist()
        _warn(
            f"{len(pairs):,} document(s) are duplicates, and count twice: {listing(pairs)}. "
            'To drop them, use corpus.select(corpus.documents["duplicate_of"].isna()).'
        )
    if empty := documents["name"][
        (documents["words"] == 0) & documents["encoding"].notna()
    ].tolist():
        _warn(f"{len(empty):,} document(s) have no words: {listing(empty)}.")
    if tables := _lists_of_files(documents):
        _warn(
            f"{len(tables):,} table(s) name the other files, and were read as text too: "
            f"{listing(tables)}. If they are metadata, leave them out with a glob such as '*.txt'."
        )


def _lists_of_files(documents: pd.DataFrame) -> list[str]:
    """The tables in most of whose rows a cell names a file, with or without its extension."""
    is_row = documents["name"].str.contains(r":\d+$")
    if is_row.all() or not is_row.any():
        return []
    paths = documents["name"][~is_row]
    bare = paths.str.replace(".*/", "", regex=True)
    known = pd.concat([paths, bare, bare.str.replace(r"\.\w+$", "", regex=True)])
    rows = documents[is_row]
    cells = rows.drop(columns=[*OWN_COLUMNS, "folder"], errors="ignore")
    naming = pd.Series(False, rows.index)
    for _, column in cells.items():
        naming |= pd.api.types.is_string_dtype(column) and column.isin(known)
    shares = naming.groupby(rows["name"].str.replace(r":\d+$", "", regex=True)).mean()
    return shares.index[shares > 0.5].tolist()


def warn_if_unsegmented(words: pa.Array, counts: np.ndarray) -> None:
    """Whole clauses taken for words would still give plausible tables, so say it aloud."""
    step = max(1, len(words) // 20_000)
    words, counts = words[::step], counts[::step]
    letters = pc.utf8_length(words).to_numpy() * counts
    for script, longest in _UNSPACED.items():
        inside = pc.match_substring_regex(words, script).to_numpy(zero_copy_only=False)
        if letters[inside].sum() > max(letters.sum() / 5, longest * counts[inside].sum()):
            _warn(
                "The text seems not to be split into words: its script is written without spaces. "
                "Pass a function that splits it as tokenizer=, such as jieba.lcut for Chinese."
            )
            return


def warn_if_marked_up(corpus: "Corpus") -> None:
    """Scraped text often keeps its tags, whose names would pass for frequent words."""
    for mark, words in _MARKUP.items():
        ids = corpus.ids([mark, *words])
        marks, *counts = np.where(ids > 0, corpus.counts[ids], 0)
        if min(marks, sum(counts)) > max(2, corpus.n_words / 1000):
            _warn(
                f"The text seems to have HTML left in it: see corpus.concordance({mark!r}). Read "
                'pages with format="html", and take the tags out of a table\'s cells first.'
            )
            return


def _warn(message: str) -> None:
    warnings.warn(message, CorpusWarning, stacklevel=5)
