"""Why a result has no category worth the name, and what to move."""

import numpy as np

from wordcat_lab.patterns.instances import HIGH, rate
from wordcat_lab.patterns.options import Options
from wordcat_lab.patterns.selection import Selection
from wordcat_lab.patterns.survey import Survey


def explain(
    survey: Survey,
    options: Options,
    funnel: dict[str, int],
    selection: Selection,
    sizes: np.ndarray,
    n_pairs: int,
) -> str:
    """The first stage that ran dry, or "" if a category of three or more words is shown.

    `sizes` are the categories' before `min_size`, and `n_pairs` counts G's symmetric pairs.
    """
    if sizes.max(initial=0) >= max(3, options.min_size):
        return ""
    if not survey.corpus.n_words:
        return "The corpus has no words. Load some text."
    if not funnel["selected patterns"]:
        cause = _no_candidates(survey, options, funnel) or _none_selected(options, selection)
    else:
        cause = _no_categories(options, funnel, sizes, n_pairs)
    if survey.corpus.n_words < 100_000:
        cause += f" This method needs much more text than {survey.corpus.n_words:,} words."
    return f"{cause} If the thresholds are not from suggest_thresholds, start from those."


def _no_candidates(survey: Survey, options: Options, funnel: dict[str, int]) -> str:
    corpus = survey.corpus
    highest, lowest = rate(corpus, corpus.counts[[1, corpus.n_types]])
    if not (survey.roles & HIGH).any():
        return (
            f"No word is a high-frequency word. Lower th from {options.th:g} to below "
            f"{highest:,.0f}, the highest rate."
        )
    if not funnel["content words"]:
        return (
            f"No word is a content word. Raise tc from {options.tc:g} to above {lowest:,.2f}, the "
            "rate of the rarest word."
        )
    if not len(survey.counts):
        return (
            "There are no candidate patterns: no high-frequency word stands between two content "
            f"words. Raise tc from {options.tc:g}, or lower th from {options.th:g}."
        )
    if not funnel["candidates"]:
        best = rate(corpus, survey.counts.counts).max()
        return (
            f"There are no candidate patterns. Lower tp from {options.tp:g} to below {best:,.2f}, "
            "the rate of the most frequent pattern."
        )
    return ""


def _none_selected(options: Options, selection: Selection) -> str:
    count, start = len(selection.scores), "No pattern is selected:"
    if selection.selected.any():
        return f"{start} exclude forces out all that would be. Shorten it, or raise zt."
    if count <= options.zb:
        return (
            f"{start} there are only {count:,} candidates, so all are in the bottom "
            f"zb={options.zb}. Lower zb, or lower tp for more candidates."
        )
    if not selection.scores[:, 2].any() and options.zb:
        return (
            f"{start} no candidate has a symmetric arc, so all tie in the bottom zb={options.zb}. "
            "Raise tc, or set zb=0."
        )
    if selection.bottom.any(axis=1).all():
        return f"{start} each candidate is in the bottom zb={options.zb} of a measure. Lower zb."
    return (
        f"{start} none outside the bottom zb={options.zb} is in the top zt={options.zt}. Raise zt."
    )


def _no_categories(options: Options, funnel: dict[str, int], sizes: np.ndarray, pairs: int) -> str:
    marks = "" if options.punctuation else ", or set punctuation=True,"
    more_arcs = f"Raise tc or zt{marks} to let more arcs in"
    fix = "Lower min_arc_count" if options.min_arc_count > 1 else more_arcs
    if not pairs:
        return f"There are no clique sets: none of the {funnel['arcs']:,} arcs is symmetric. {fix}."
    if options.window_size is not None:
        fix = "Raise window_size"
    if not funnel["clique sets"]:
        where = " in any window" if options.window_size else ""
        fix = "Lower clique_size" if options.clique_size > 2 else fix
        return f"There are no clique sets: no strong {options.clique_size}-clique{where}. {fix}."
    if options.window_size is not None and options.agreement == "exact":
        fix += ', or use agreement="overlap"'
    if not len(sizes):
        return (
            f"No category appears in min_windows={options.min_windows} windows. {fix}, or lower "
            "min_windows."
        )
    if sizes.max() >= 3:
        return (
            f"The largest category has {sizes.max()} words. Lower min_size from {options.min_size}."
        )
    hidden = f", and min_size={options.min_size} hides them" if options.min_size > 2 else ""
    return f"The categories are only pairs: no third word joins both words of one{hidden}. {fix}."
