"""How much text the pattern method needs."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import StrMethodFormatter

from wordcat_lab.evaluation.sizes import BEST
from wordcat_lab.plots.base import BLUE, canvas, colour, finish, notice
from wordcat_lab.plots.scores import scored_line
from wordcat_lab.plots.sweeps import short_number


def size_curve(table: pd.DataFrame, *, ax: Axes | None = None) -> Figure:
    """Coverage and precision against corpus size, from the table of `evaluation.size_curve`.

    Coverage has the left axis, and precision the right one, with its 95% interval and chance.
    """
    if not isinstance(table, pd.DataFrame) or not {"corpus_words", "coverage"} <= set(table):
        raise ValueError("Expected the table that evaluation.size_curve returns.")
    ax, table = canvas(ax), table.sort_values("corpus_words")
    sizes, words = table["corpus_words"], table["coverage"].astype(float)
    if not words.max() > 0:
        return notice(ax, "No sample has a category of three words. The corpus is too small.")
    ax.plot(sizes, words, "o-", color=BLUE, markersize=4, linewidth=1.6)
    for size, count in words.set_axis(sizes).dropna().items():
        ax.text(size, count, f"{count:,.0f} ", ha="right", va="bottom", fontsize=8, color=BLUE)
    ax.set(xscale="log", xlabel="words of text", ylim=(0, words.max() * 1.1))
    ax.margins(x=0.08)
    ax.minorticks_off()
    ax.set_xticks(sizes, [short_number(float(f"{size:.2g}")) for size in sizes])
    ax.yaxis.set_major_formatter(StrMethodFormatter("{x:,g}"))
    ax.set_ylabel("coverage: words in categories of three or more", color=BLUE)
    if "precision" not in table:
        return finish(ax)
    right, scored = ax.twinx(), table.dropna(subset="precision")
    scores = scored.rename(columns=lambda name: name.removeprefix("precision_"))
    scored_line(right, scored["corpus_words"], scored["precision"], scores, 1, "all categories")
    if "best_precision" in table:
        right.plot(
            sizes, table["best_precision"], "^--", color=colour(1), label=f"best {BEST} words"
        )
    right.set_ylim(0, 1.02)
    right.set_ylabel("precision", color=colour(1))
    right.spines["top"].set_visible(False)
    right.tick_params(labelsize=9)
    right.plot([], [], ":", color=colour(1), label="chance")
    right.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=3, fontsize=9, frameon=False)
    finish(right)
    return finish(ax)
