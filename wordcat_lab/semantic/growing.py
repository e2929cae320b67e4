"""Growing one category from seed words."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from wordcat_lab import checks, parallel
from wordcat_lab.cache import Cache
from wordcat_lab.corpus.corpus import Corpus, require_corpus
from wordcat_lab.semantic.explaining import explained, shared_contexts
from wordcat_lab.semantic.result import GrownCategory, filled
from wordcat_lab.semantic.space import Space, word_space


def grow_category(
    corpus: Corpus,
    seeds: str | Iterable[str],
    *,
    avoid: str | Iterable[str] = (),
    n: int = 20,
    n_words: int = 10_000,
    cache: Cache | None = None,
    client: parallel.Client | None = None,
    progress: bool = False,
) -> GrownCategory:
    """The `n` words that best belong with some seed words, each with its reasons."""
    seeds, avoid = checks.strings("seeds", seeds), checks.strings("avoid", avoid)
    n, n_words = checks.integer("n", n, least=1), checks.integer("n_words", n_words, least=2)
    space = word_space(require_corpus(corpus), n_words, True, cache, client, progress)
    given, shunned = (
        np.searchsorted(space.ids, [corpus.id_of(word) for word in words])
        for words in (seeds, avoid)
    )
    near = space.vectors @ space.vectors[given].T
    scores = near.mean(axis=1)
    far = (space.vectors @ space.vectors[shunned].T).max(axis=1, initial=0)
    order = np.argsort(far / 2 - scores, kind="stable")
    rows = np.concatenate([given, order[~np.isin(order, [*given, *shunned])][:n]])
    fields = explained(corpus, space, [rows], np.array([scores[rows].mean()]))
    members = pd.DataFrame(
        {
            "word": fields["categories"]["word"],
            "score": scores[rows].astype(float),
            "seed": np.isin(rows, given),
            "nearest": pd.array(corpus.words(space.ids[given[near[rows].argmax(axis=1)]]), "str"),
        }
    )
    return GrownCategory(
        parameters={"seeds": seeds, "avoid": avoid, "n": n, "n_words": n_words},
        explanation="",
        members=_with_reasons(corpus, space, members, fields["link_table"]),
        **fields,
    )


def _with_reasons(
    corpus: Corpus, space: Space, members: pd.DataFrame, links: pd.DataFrame
) -> pd.DataFrame:
    rows = [np.searchsorted(space.ids, corpus.ids(members[name])) for name in ("word", "nearest")]
    pairs = pd.DataFrame({"category": np.tile(members.index, 2), "row": np.concatenate(rows)})
    shared = shared_contexts(corpus, space, pairs, 3).groupby("category")["context"].agg(", ".join)
    contexts = shared.reindex(members.index, fill_value="").tolist()
    patterns = []
    for word in members["word"]:
        own = links[(links["source"] == word) | (links["target"] == word)].head(2)
        patterns.append("; ".join(filled(r.pattern, r.source, r.target) for r in own.itertuples()))
    reasons = [f"{a}; {b}".strip("; ") for a, b in zip(patterns, contexts, strict=True)]
    return members.assign(patterns=patterns, contexts=contexts, reason=reasons)
