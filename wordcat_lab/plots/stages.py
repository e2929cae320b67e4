"""How much survives each stage of the pattern method."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from wordcat_lab.patterns.result import SymmetricCategories
from wordcat_lab.plots.base import BLUE, GREEN, ORANGE, canvas, finish, result_of


def funnel(found: SymmetricCategories, *, ax: Axes | None = None) -> Figure:
    """A bar a stage, on a logarithmic scale: words, patterns, and what the graph makes of them."""
    counts = result_of("symmetric_categories", found).funnel
    ax = canvas(ax, (6.4, 2.8))
    colours = [
        BLUE
        if "words" in stage
        else ORANGE
        if "candidate" in stage or "pattern" in stage
        else GREEN
        for stage in counts.index
    ]
    bars = ax.barh(counts.index.tolist(), counts.to_numpy(), 0.7, color=colours)
    ax.bar_label(bars, [f"{count:,}" for count in counts], padding=4, fontsize=9)
    ax.set_xscale("symlog", linthresh=1, linscale=0.3)
    ax.set(xlim=(0, 5 * max(counts.max(), 1)), xticks=[], xlabel="logarithmic scale")
    ax.xaxis.label.set_fontsize(9)
    ax.tick_params(which="both", length=0)
    ax.spines["bottom"].set_visible(False)
    ax.invert_yaxis()
    return finish(ax)
