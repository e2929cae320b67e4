"""The `scores` argument of `sweep`, as functions from a result to columns."""

from collections.abc import Callable, Mapping
from typing import Any

from wordcat_lab import checks, nltk_data
from wordcat_lab.evaluation.gold import load_gold
from wordcat_lab.evaluation.grammar import grammar_scores
from wordcat_lab.evaluation.meaning import meaning_scores
from wordcat_lab.evaluation.quick import quick_scores
from wordcat_lab.evaluation.senses import is_wordnet

Scorer = Callable[[Any], dict[str, Any]]

GRAMMAR = ("purity", "token_purity", "many_to_one", "v_measure")
_BESIDE = ("low", "high", "chance")
_MEANING = {
    "precision": "precision",
    **{column: f"precision_{column}" for column in _BESIDE},
    **{column: f"wordnet_{column}" for column in ("words", "covered", "mean_size")},
}


def scorers(scores: Any, words: int | None, intervals: bool) -> list[Scorer]:
    """All gold is loaded here, so that a missing file stops a sweep before it starts."""
    words = None if words is None else checks.integer("scored_words", words, least=1)
    if isinstance(scores, Mapping):
        return [_scorer(score, words, intervals, str(name)) for name, score in scores.items()]
    given = scores if isinstance(scores, list | tuple) else [scores]
    listed = [score for score in given if score is not None]
    if sum(not callable(score) and not is_wordnet(score) for score in listed) > 1:
        raise ValueError(
            'Two sets of gold tags need names for their columns: scores={"brill": "brill", '
            '"brown": "brown"}.'
        )
    return [_scorer(score, words, intervals, "") for score in listed]


def _scorer(score: Any, words: int | None, intervals: bool, prefix: str) -> Scorer:
    if is_wordnet(score):
        nltk_data.require("wordnet")
    elif not callable(score):
        score = load_gold(score)

    def columns(result: Any) -> dict[str, Any]:
        if is_wordnet(score):
            found = _meaning(result, words, intervals)
        elif not callable(score):
            found = _grammar(result, score, intervals)
        elif not hasattr(found := score(result), "items"):
            return {
                prefix or getattr(score, "__name__", "score").replace("<lambda>", "score"): found
            }
        return {f"{prefix}_{name}" if prefix else name: value for name, value in found.items()}

    return columns


def _meaning(result: Any, words: int | None, intervals: bool) -> dict[str, Any]:
    if intervals:
        found = meaning_scores(result, words=words).to_dict("records")[0]
    else:
        found = quick_scores(result, "wordnet", words=words)
    return {name: found[column] for column, name in _MEANING.items() if column in found}


def _grammar(result: Any, gold: Any, intervals: bool) -> dict[str, Any]:
    if not intervals:
        found = quick_scores(result, gold)
        return {name: found[name] for name in (*GRAMMAR, "covered")}
    table = grammar_scores(result, gold)
    return {
        f"{name}_{column}".removesuffix("_score"): table.at[name, column]
        for name in GRAMMAR
        for column in ("score", *_BESIDE)
    } | {"covered": table["covered"].iloc[0]}
