import pytest

import wordcat_lab as wl
from tests import sample
from wordcat_lab.plots.base import new_figure

pytestmark = pytest.mark.filterwarnings("ignore:No installed font")


@pytest.fixture(scope="module")
def corpus():
    return sample.corpus()


def test_bars_are_confidences_and_words_fit(corpus):
    ranked = wl.semantic_categories(corpus)
    figure = new_figure((2.5, 2))
    wl.plots.semantic_categories(ranked, ax=(ax := figure.add_subplot()))
    assert [bar.get_width() for bar in ax.patches] == ranked.support["confidence"].tolist()
    for text, words in zip(ax.texts, ranked.groups.values(), strict=True):
        assert text.get_text().startswith(words[0])
        assert text.get_window_extent().x1 < ax.bbox.x1
    assert any(text.get_text().endswith("…") for text in ax.texts)


def test_no_categories_are_explained():
    ranked = wl.semantic_categories(wl.Corpus.from_texts(["One word or two."]))
    assert wl.plots.semantic_categories(ranked).axes[0].texts[0].get_text() == ranked.explanation


def test_a_grown_category_has_a_bar_a_member(corpus):
    grown = wl.grow_category(corpus, ["pear", "plum"], n=4)
    ax = wl.plots.grow_category(grown).axes[0]
    assert [tick.get_text() for tick in ax.get_yticklabels()] == grown.members["word"].tolist()
    assert [bar.get_width() for bar in ax.patches] == grown.members["score"].tolist()
