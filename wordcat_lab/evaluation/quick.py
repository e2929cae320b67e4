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
        table = result if level is None else member_table(result, level)
        ranked = meaning.ranking(table, gold, words, min_size)
        found = meaning.word_precisions(ranked.groups, ranked.senses)
        return {
            "precision": float(found["precision"].mean()),
            "chance": float(found["chance"].mean()),
            "words": len(found),
            **meaning.sizes_of(ranked.groups, ranked.senses),
        }
    tagged = grammar.tagged(result, load_gold(gold), level, corpus)
    return tagged.scores() | tagged.sizes
