"""Point estimates alone, for panels and sweeps."""

from typing import Any

from wordcat_lab.corpus.corpus import Corpus
from wordcat_lab.evaluation import grammar, meaning
from wordcat_lab.evaluation.gold import load_gold
from wordcat_lab.evaluation.members import member_table
from wordcat_lab.evaluation.senses import is_wordnet


def quick_scores(
    result: Any,
    gold: Any = "brill",
    *,
    level: int | None = None,
    corpus: Corpus | None = None,
    words: int | None = 1000,
    min_size: int = 3,
) -> dict[str, float]:
    """The scores and sizes of `grammar_scores`, without its shuffles and intervals.

    With `gold="wordnet"`, those of `meaning_scores` for the first `words` words instead. Both
    raise `NothingToScore`, a ValueError, if there is no category that the gold can judge.
    """
    if is_wordnet(gold):
        return quick_meaning(member_table(result, level), gold, words, min_size)
    tagged = grammar.tagged(result, load_gold(gold), level, corpus)
    return tagged.scores() | tagged.sizes


def quick_meaning(result: Any, gold: Any, words: int | None, min_size: int) -> dict[str, float]:
    ranked = meaning.ranking(result, gold, words, min_size)
    found = meaning.word_precisions(ranked.groups, ranked.senses)
    return {
        "precision": float(found["precision"].mean()),
        "chance": float(found["chance"].mean()),
        "words": len(found),
        **meaning.sizes_of(ranked.groups, ranked.senses),
    }
