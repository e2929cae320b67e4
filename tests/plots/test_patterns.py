import itertools
import warnings

import networkx as nx
import numpy as np
import pytest
from matplotlib.figure import Figure
from matplotlib.patches import FancyArrowPatch
from matplotlib.text import Text

import wordcat_lab as wl
from tests import sample
from wordcat_lab.plots import fonts, networks
from wordcat_lab.plots.base import png

pytestmark = pytest.mark.filterwarnings("ignore:No installed font")
OF_PATTERNS = ["symmetry", "symmetry_scatter", "pattern_graph", "funnel"]


@pytest.fixture(scope="module")
def corpus():
    return sample.corpus()


@pytest.fixture(scope="module")
def found(corpus):
    return sample.found(corpus)


def texts(figure):
    png(figure)
    return [text.get_text() for text in figure.findobj(Text) if text.get_visible()]


def test_zipf_counts_the_words_beyond_each_threshold(corpus):
    rates = corpus.frequencies * 1e6 / corpus.n_words
    figure = wl.plots.zipf(corpus, th=40_000, tc=20_000)
    assert f"TH = 40000: {(rates > 40_000).sum()} high-frequency words above" in texts(figure)
    assert f"TC = 20000: {(rates < 20_000).sum()} content words below" in texts(figure)
    assert figure.axes[0].lines[0].get_ydata()[0] == pytest.approx(rates.iloc[0])


def test_symmetry_draws_each_measure_and_its_cut(found):
    ax = wl.plots.symmetry(found).axes[0]
    rows = found.patterns.set_index("pattern").loc[
        [tick.get_text().split("  (")[0] for tick in ax.get_yticklabels()]
    ]
    assert rows["selected"].is_monotonic_decreasing and "X and Y" in rows.index[rows["selected"]]
    for measure, dots, cut in zip(found.cuts.index, ax.lines[::2], ax.lines[1::2], strict=True):
        assert list(dots.get_xdata()) == rows[measure].tolist()
        assert cut.get_xdata()[0] == found.cuts.at[measure, "top_score"]


def test_the_scatter_has_every_candidate(found):
    figure = wl.plots.symmetry_scatter(found.patterns, x="m1")
    assert sum(len(dots.get_offsets()) for dots in figure.axes[0].collections) == len(
        found.patterns
    )
    assert "X and Y" in texts(figure)


def test_the_funnel_prints_its_counts(found):
    shown = texts(wl.plots.funnel(found))
    assert {*found.funnel.index, *(f"{count:,}" for count in found.funnel)} <= set(shown)


def test_a_graph_shows_awkward_words_as_text_and_apart(found):
    figure = wl.plots.pattern_graph(found, "$x$")
    png(figure)
    labels = figure.axes[0].texts
    assert sorted(text.get_text() for text in labels) == sorted(sample.AWKWARD)
    assert not any(text.get_parse_math() for text in labels)
    for a, b in itertools.combinations(labels, 2):
        assert not a.get_window_extent().overlaps(b.get_window_extent())


def test_symmetric_arcs_are_lines_and_the_others_arrows():
    arcs = [("book", "note"), ("note", "book"), ("note", "paper"), ("a", "b"), ("a", "a")]
    ax = wl.plots.pattern_graph(nx.DiGraph(arcs)).axes[0]
    assert (len(ax.lines), len(ax.findobj(FancyArrowPatch))) == (1, 2)


def test_an_arc_bends_around_a_word_in_its_way():
    places, sizes = np.array([[0.1, 0.5], [0.9, 0.5], [0.5, 0.5]]), np.full((3, 2), 0.1)
    around, straight = (networks._route(0, end, places, sizes)[1] for end in (1, 2))
    assert abs(around - places[2]).max(axis=1).min() >= 0.05
    assert np.allclose(around[[0, -1]], places[:2]) and np.allclose(straight[:, 1], 0.5)


def test_a_word_without_arcs_gets_the_reason(found):
    assert any(
        "raise tc from 40000" in text for text in texts(wl.plots.pattern_graph(found, "and"))
    )


@pytest.mark.parametrize("name", OF_PATTERNS)
def test_plots_use_the_given_axes_and_repeat(found, name):
    plot, figure = getattr(wl.plots, name), Figure()
    assert plot(found, ax=figure.add_subplot()) is figure
    assert figure.axes[0].has_data()
    assert png(plot(found)) == png(plot(found))


@pytest.mark.parametrize("name", OF_PATTERNS[:3])
def test_an_empty_result_is_explained(corpus, name):
    empty = wl.symmetric_categories(corpus, th=900_000)
    assert empty.explanation in texts(getattr(wl.plots, name)(empty))


@pytest.mark.parametrize("name", [*OF_PATTERNS, "semantic_categories", "grow_category"])
def test_the_wrong_input_is_named(corpus, name):
    with pytest.raises(ValueError, match="Expected the result of .* Corpus"):
        getattr(wl.plots, name)(corpus)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"words": "peer"}, "Did you mean 'pear'"),
        ({"category": 99}, "category must be a whole number from 1 to 3"),
        ({"words": "pear", "category": 1}, "not both"),
        ({"limit": 5000}, "limit must be"),
    ],
)
def test_bad_choices_for_a_graph(found, options, message):
    with pytest.raises(ValueError, match=message):
        wl.plots.pattern_graph(found, **options)


@pytest.mark.parametrize(
    ("word", "script"),
    list(zip(sample.SCRIPTS, ["Cyr", "Devanagari", "Arabic", "Chinese"], strict=True)),
)
def test_every_script_is_drawn_or_its_font_named(word, script):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        figure = wl.plots.pattern_graph(nx.DiGraph([(word, "a")]))
        png(figure)
    messages = [str(warning.message) for warning in caught]
    if all(map(fonts._family_with, word)):
        assert not messages
        assert set(word) <= fonts._letters_of(figure.axes[0].texts[0].get_fontfamily()[0])
    else:
        assert len(messages) == 1 and script in messages[0]


def test_missing_fonts_are_named_in_one_warning(monkeypatch):
    monkeypatch.setattr(fonts, "_family_with", lambda letter: None)
    with pytest.warns(UserWarning, match="Noto Sans CJK and Noto Sans Devanagari") as caught:
        png(wl.plots.pattern_graph(nx.DiGraph([("किताब", "图书馆")])))
    assert len(caught) == 1
