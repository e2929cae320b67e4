import numpy as np
import pytest
from scipy.stats import spearmanr

import wordcat_lab as wl
from wordcat_lab.plots.base import png

NAMES = ("manhattan", "angle")


@pytest.fixture(scope="module")
def trees(sotu):
    return {name: wl.bigram_hierarchy(sotu, n_words=200, metric=name) for name in NAMES}


@pytest.mark.parametrize("level", [1, 2, 99])
def test_a_stripe_is_as_wide_as_its_cluster(trees, level):
    ax = wl.plots.cluster_sizes(trees, level=level).axes[0]
    for stripes, tree in zip(ax.collections, trees.values(), strict=True):
        widths = [np.ptp(path.vertices[:, 0]) for path in stripes.get_paths()]
        assert widths == tree.levels[min(level, tree.depth)].value_counts().tolist()


def test_agreement_shows_its_table(trees):
    ax = wl.plots.agreement(list(trees.values())).axes[0]
    assert (ax.images[0].get_array() == wl.bigrams.agreement(trees).to_numpy()).all()
    assert tuple(text.get_text() for text in ax.get_yticklabels()) == NAMES


def test_manhattan_rises_with_the_frequency_ratio_and_angle_does_not(sotu):
    pairs = {n: wl.bigrams.distance_by_frequency(sotu, n_words=200, metric=n) for n in NAMES}
    ax = wl.plots.distance_by_frequency(pairs).axes[0]
    manhattan, angle = (line.get_ydata()[-1] / line.get_ydata()[0] for line in ax.lines)
    assert manhattan > 4 and angle < 1.2
    rho = spearmanr(pairs["angle"][["ratio", "distance"]]).statistic
    assert ax.get_legend().get_texts()[1].get_text() == f"angle (ρ = {rho:.2f})"


@pytest.mark.filterwarnings("error")
def test_two_words_and_odd_names():
    corpus, name = wl.Corpus.from_texts(["a b"]), "_$\\x$"
    tree, pairs = wl.bigram_hierarchy(corpus), wl.bigrams.distance_by_frequency(corpus)
    figure = wl.plots.distance_by_frequency({name: pairs})
    assert figure.axes[0].get_legend().get_texts()[0].get_text() == f"{name} (ρ = 0.00)"
    for drawn in (figure, wl.plots.cluster_sizes({name: tree}), wl.plots.agreement({name: tree})):
        assert png(drawn).startswith(b"\x89PNG")


@pytest.mark.parametrize("plot", ["cluster_sizes", "agreement", "distance_by_frequency"])
@pytest.mark.parametrize("given", [{}, "angle", [1]])
def test_wrong_input(plot, given):
    with pytest.raises(ValueError, match="Give"):
        getattr(wl.plots, plot)(given)
