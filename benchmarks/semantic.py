"""Semantic categories beside word2vec: python -m benchmarks.semantic

It needs gensim. With `--details` it also runs on each half of each corpus, and prints the ablation.
"""

import sys
from collections.abc import Iterator

import numpy as np

import wordcat_lab as wl
from benchmarks.measuring import timed
from benchmarks.results import markdown
from wordcat_lab.evaluation import alternatives, meaning_scores

CORPORA = {"sotu": "built-in corpus", "english-novels": "novels", "brown": "Brown"}
WORDS = (1000, 2000)


def texts(halves: bool) -> Iterator[tuple[str, wl.Corpus, int]]:
    """Each corpus with its label and word2vec's epochs."""
    for name, label in CORPORA.items():
        corpus, epochs = wl.load_corpus(name), 5 if name == "english-novels" else 15
        yield label, corpus, epochs
        if halves:
            early = np.cumsum(corpus.document_lengths) <= corpus.document_lengths.sum() / 2
            yield f"{label}, first half", corpus.select(early), epochs
            yield f"{label}, second half", corpus.select(~early), epochs


def scores(result: object, words: tuple[int, ...] = WORDS) -> np.ndarray:
    """Rows of precision, mean size and coverage, with a column for each number of words."""
    table = meaning_scores(result, words=words, resamples=1)
    return table[["precision", "mean_size", "words"]].to_numpy().T


def both(values: np.ndarray, form: str = ".3f") -> str:
    return " / ".join(format(value, form) for value in values)


def against_word2vec(label: str, corpus: wl.Corpus, epochs: int) -> list[str]:
    seconds, ranked = timed(wl.semantic_categories, corpus)
    ours, sizes, covered = scores(ranked)
    model = alternatives.word2vec(corpus, epochs=epochs)
    theirs = np.array([scores(model.categories(n, gold="wordnet"), (n,))[0, 0] for n in WORDS])
    short = "" if (covered >= WORDS).all() else f" (covers only {covered.max():,.0f})"
    return [
        label,
        both(ours) + short,
        both(theirs),
        both(ours / theirs, ".2f"),
        both(sizes, ".1f"),
        f"{seconds:.1f} s / {model.seconds:.0f} s = {seconds / model.seconds:.2f}",
    ]


def ablation(label: str, corpus: wl.Corpus) -> list[str]:
    cache = wl.Cache()
    ranked = wl.semantic_categories(corpus, cache=cache)
    whole = scores(ranked)[0]
    contexts = scores(wl.semantic_categories(corpus, use_patterns=False, cache=cache))[0]
    found = wl.symmetric_categories(corpus, **wl.suggest_thresholds(corpus))
    precision, _, covered = scores(found, WORDS[:1])[:, 0]
    return [
        label,
        both(whole),
        both(contexts),
        both(whole - contexts, "+.3f"),
        f"{(ranked.support['joined'].head(500) > 0).mean():.0%}",
        f"{precision:.3f} at {covered:,.0f} words",
    ]


def main(*arguments: str) -> None:
    details = "--details" in arguments
    wl.semantic_categories(wl.load_corpus().sample(50_000))  # compiles, on first use
    head = ["precision at 1,000 / 2,000 words", "`semantic_categories`", "word2vec", "ratio"]
    rows = [[*head, "mean size", "time"], *(against_word2vec(*text) for text in texts(details))]
    print(markdown([*rows, ["target", "", "", "1.15", "4", "0.20"]]), flush=True)
    if details:
        head = [head[0], "both", "contexts alone", "patterns add", "best 500 with a pattern"]
        rows = [ablation(label, corpus) for label, corpus, _ in texts(True)]
        print(f"\n{markdown([[*head, 'patterns alone'], *rows])}")


if __name__ == "__main__":
    main(*sys.argv[1:])
