import numpy as np
import pandas as pd
import pytest

import wordcat_lab as wl
from wordcat_lab import evaluation as ev
from wordcat_lab.plots.base import png


def texts(figure):
    png(figure)
    return [text.get_text() for text in figure.findobj(lambda artist: hasattr(artist, "get_text"))]


@pytest.fixture(scope="module")
def crossed():
    cells = {"categories": [1, 2, 3, 4, 5, 6], "precision": [0.1, 0.2, 0.3, 0.4, 0.5, np.nan]}
    return pd.DataFrame({"tp": [10, 10, 900, 900, 1000, 1000], "zt": [5, 50] * 3, **cells})


def test_a_curve_for_each_of_the_six_thresholds(planted, thresholds):
    grid = {"th": [1e4, 1e6], "tc": [1e3, 5e4], "tp": [0, 10, 100, 1e6], "zt": [0, 1], "zb": [0, 2]}
    grid["window_size"] = [None, 3000]
    table = wl.sweep(
        planted, wl.symmetric_categories, grid, cross=False, progress=False, **thresholds
    )
    axes = wl.plots.sweep_curves(table).axes
    assert [ax.get_xlabel() for ax in axes] == ["TH", "TC", "TP", "ZT", "ZB", "window size"]
    assert axes[2].lines[0].get_xydata().tolist() == [[0, 12], [10, 12], [100, 12], [1e6, 0]]
    assert axes[5].get_xticklabels()[-1].get_text() == "none"
    with pytest.raises(ValueError, match="without cross=False"):
        wl.plots.sweep_heatmap(table, "th", "tc")


def test_a_line_for_each_value_and_no_labels_on_top_of_each_other(crossed):
    (ax,) = wl.plots.sweep_curves(crossed, by="zt").axes
    assert [line.get_ydata().tolist() for line in ax.lines] == [[1, 3, 5], [2, 4, 6]]
    assert [label.get_text() for label in ax.get_xticklabels()] == ["10", "900"]


def test_the_heat_map_puts_each_value_in_its_cell(crossed):
    figure = wl.plots.sweep_heatmap(crossed[::-1], "tp", "zt", "precision")
    assert figure.axes[0].images[0].get_array().tolist() == [[0.1, 0.3, 0.5], [0.2, 0.4, None]]
    assert "–" in texts(figure)
    with pytest.raises(ValueError, match="Unknown value 'purity'.*'precision'"):
        wl.plots.sweep_heatmap(crossed, "tp", "zt", "purity")


def test_precision_against_coverage(topics):
    results = {"$good$": [["a0", "a1", "a2"], ["b0", "b1", "c0"]], "pairs": [["a0", "a1"]]}
    figure = wl.plots.precision_coverage(results, topics)
    assert figure.axes[0].lines[0].get_xydata() == pytest.approx(np.array([[3, 1], [6, 4 / 6]]))
    assert {"$good$ (mean size 3.0)", "pairs: nothing to score", "chance"} <= set(texts(figure))
    assert "min_size=2" in "".join(texts(wl.plots.precision_coverage(results["pairs"], topics)))


def test_levels_stand_at_their_numbers_of_clusters(planted, topics):
    tree = wl.bigram_hierarchy(planted)
    line = wl.plots.level_scores(tree, topics).axes[0].lines[0]
    assert line.get_xdata().tolist() == tree.levels.max().tolist()


def test_the_size_curve_with_and_without_gold(planted, thresholds, topics):
    table = ev.size_curve(planted, gold=topics, **thresholds)
    left, right = wl.plots.size_curve(table).axes
    assert left.lines[0].get_ydata().tolist() == table["coverage"].tolist()
    assert right.lines[0].get_ydata().tolist() == table["precision"].dropna().tolist()
    assert len(wl.plots.size_curve(table.drop(columns="precision")).axes) == 1
    assert "too small" in "".join(texts(wl.plots.size_curve(table.assign(coverage=0))))
