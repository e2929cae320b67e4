"""The panels in real JupyterLab. The `page` fixture also fails on any request to the network."""

import re

import nbformat
import pytest
from playwright.sync_api import expect

from tests.browser import browser, page  # noqa: F401
from tests.widgets.lab import ROOT, close_kernel, evaluate, jupyterlab, settle

NASTY = ["<script>window.hacked=1</script>", "$x$", "<img/src=x/onerror=window.hacked=1>"]
CONTRAST = """(element) => {
    const brush = document.createElement("canvas").getContext("2d");
    const brightness = (colour) => {
        brush.fillStyle = colour;
        brush.fillRect(0, 0, 1, 1);
        const [r, g, b] = [...brush.getImageData(0, 0, 1, 1).data].map((v) => (v / 255) ** 2.2);
        return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
    };
    const layers = [];
    for (let e = element; e; e = e.parentElement) layers.unshift(getComputedStyle(e));
    const paper = layers.map((style) => brightness(style.backgroundColor)).at(-1);
    const ink = brightness(layers.at(-1)[element instanceof SVGElement ? "fill" : "color"]);
    return Math.max(ink / paper, paper / ink);
}"""


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):  # noqa: F811
    with jupyterlab(tmp_path_factory.mktemp("lab")) as started:
        yield started


@pytest.fixture
def run(server, page):  # noqa: F811
    """Run a notebook of ours, or some cells, and give its panels."""

    def run(notebook):
        if isinstance(notebook, str):
            notebook = nbformat.read(ROOT / "notebooks" / f"{notebook}.ipynb", as_version=4)
        server.open(page, notebook)
        expect(page.locator(".wc-panel").first).to_be_visible()
        return page.locator(".wc-panel")

    yield run
    errors = page.locator('[data-mime-type="application/vnd.jupyter.stderr"]').all_inner_texts()
    close_kernel(page)
    # A panel's script is loaded from a blob. Other errors are JupyterLab's own.
    page.errors[:] = [error for error in page.errors if "blob:" in error]
    assert not [text for text in errors if "Error" in text]


def enter(panel, label, value):
    box = panel.get_by_label(label, exact=True)
    box.clear()
    box.press_sequentially(value)
    box.press("Enter")
    settle(panel)


def categories(panel):
    return panel.locator(".wc-categories .wc-words").all_text_contents()


def places(panel):
    pairs = "(nodes) => nodes.map((n) => [n.dataset.word, n.getAttribute('transform')])"
    return dict(panel.locator(".wc-node").evaluate_all(pairs))


def test_the_pattern_explorer_from_slider_to_sentence(run):
    panel = run("04-pattern-explorer").nth(1)
    tab = panel.page
    enter(panel, "Around a word", "army")
    expect(panel.locator(".wc-centre")).to_have_attribute("data-word", "army")
    before, placed = categories(panel), places(panel)

    for _ in range(3):
        panel.get_by_role("slider", name="ZT").press("ArrowLeft")
    settle(panel)
    assert categories(panel) != before
    assert categories(panel)[0] == evaluate(tab, "''.join(explorer.result.groups[1][:30])")
    expect(panel.locator(".wc-last")).to_contain_text("zt")
    stayed = placed.keys() & places(panel).keys()
    assert len(stayed) > 5 and {w: places(panel)[w] for w in stayed}.items() <= placed.items()

    panel.locator('.wc-node[data-word="navy"] .wc-hit').click(force=True)
    evidence = panel.locator(".wc-evidence")
    expect(evidence.locator(".wc-title")).to_have_text("navy")
    expect(evidence).to_contain_text(re.compile(r"\d+ matches in \d+ documents"))
    assert all("navy" in match for match in evidence.locator(".wc-match").all_text_contents())
    (sentence := evidence.locator(".wc-sentence").first).click()
    expect(sentence).to_have_attribute("data-open", "")

    panel.locator('.wc-arc[data-source="army"][data-target="navy"]').dispatch_event("click")
    expect(evidence.locator(".wc-title")).to_have_text("army → navy")
    documents = evaluate(tab, "explorer.result.evidence('army', 'navy')['document'].nunique()")
    expect(evidence).to_contain_text(f"in {documents} documents")
    assert panel.locator(".wc-symmetric").count() and panel.locator(".wc-one-way").count()

    stage, scene = panel.locator(".wc-graph-stage"), panel.locator(".wc-graph-stage svg > g")
    views = [scene.get_attribute("transform")]
    stage.hover(position={"x": 8, "y": 8})
    tab.mouse.wheel(0, 200)
    expect(scene).not_to_have_attribute("transform", views[0])
    views.append(scene.get_attribute("transform"))
    stage.drag_to(stage, source_position={"x": 8, "y": 8}, target_position={"x": 90, "y": 60})
    expect(scene).not_to_have_attribute("transform", views[1])

    enter(panel, "Window, exact value", "900,000,000")
    expect(panel.get_by_role("alert")).to_contain_text("window_size")
    enter(panel, "Window, exact value", "off")
    enter(panel, "TP, exact value", "999999")
    expect(panel.locator(".wc-message")).to_contain_text("Lower tp")
    panel.get_by_role("button", name="Suggested").click()
    settle(panel)
    assert categories(panel) == before


def test_twenty_quick_moves_end_on_the_last_and_show_that_the_kernel_is_busy(run):
    panel = run(
        [
            "import threading, wordcat_lab as wl\n"
            "panel = wl.widgets.pattern_explorer(wl.load_corpus().select('year >= 1950'))\n"
            "compute, asked, gate = panel._compute, [], threading.Event()\n"
            "panel._compute = lambda s: (asked.append(s['tc']), gate.wait(), compute(s))[-1]\n"
            "panel"
        ]
    ).first
    settle(panel)
    panel.get_by_role("slider", name="TC").evaluate(
        """(slider) => {
            for (let stop = 2; stop < 22; stop++) {
                slider.value = stop;
                slider.dispatchEvent(new Event("input"));
            }
        }"""
    )
    expect(panel.locator(".wc-status")).to_contain_text("Working")
    expect(panel.locator(".wc-status")).to_have_css("opacity", "1")
    evaluate(panel.page, "gate.set()")
    settle(panel)
    assert evaluate(panel.page, "asked") == [15, 1200]
    expect(panel.get_by_label("TC, exact value")).to_have_value("1,200")
    expect(panel.locator(".wc-call")).to_contain_text("tc=1200,")
    fresh = "eval(panel.call, {'wl': wl, 'corpus': panel.corpus}).groups"
    groups = list(evaluate(panel.page, fresh).values())
    assert categories(panel)[:10] == ["".join(words) for words in groups[:10]]


def test_the_hierarchy_explorer_searches_folds_and_switches_metric(run):
    panel = run("05-hierarchy-explorer").nth(1)
    members, rows = panel.locator(".wc-cluster .wc-word"), panel.locator(".wc-row")
    enter(panel, "Find a word", "navy")
    expect(panel.locator(".wc-row.wc-selected")).to_contain_text("navy")
    combined = members.all_text_contents()
    assert combined == evaluate(panel.page, "tree.cluster_of('navy')")
    expect(panel.locator(".wc-score")).to_contain_text("chance")

    panel.get_by_label("metric").select_option(label="manhattan")
    settle(panel)
    expect(panel.locator(".wc-call")).to_contain_text("metric='manhattan'")
    assert "navy" in members.all_text_contents() != combined

    panel.get_by_role("button", name="Collapse the tree").click()
    folded = rows.count()
    panel.locator('.wc-joint[aria-expanded="false"]').first.click()
    assert folded < rows.count() < evaluate(panel.page, "len(explorer.result.groups)")
    rows.first.click()
    expect(panel.locator(".wc-cluster .wc-title")).to_contain_text("Cluster 1 of level")


def test_the_metric_comparison_adds_a_column_and_mixes_a_metric(run):
    panel = run("06-metric-comparison").first
    panel.get_by_role("checkbox", name="euclidean").check()
    expect(panel.locator('[data-metric="euclidean"]')).to_contain_text("clusters")
    panel.get_by_role("slider", name="manhattan").press("End")
    expect(panel.locator(".wc-call")).to_contain_text("'manhattan': 0.001")
    panel.get_by_role("tab", name="Agreement").click()
    expect(panel.get_by_alt_text("Agreement")).to_be_visible()


def test_words_stay_text_and_both_themes_are_legible(run):
    panels = run(
        [
            "import itertools, wordcat_lab as wl\n"
            f"pairs = itertools.permutations({NASTY}, 2)\n"
            "corpus = wl.Corpus.from_sentences([[a, 'and', b] for a, b in pairs], name='<b>$n$')\n"
            "wl.widgets.pattern_explorer(corpus, th=300_000, tc=300_000, tp=0, zb=0)",
            "wl.widgets.hierarchy_explorer(corpus)",
        ]
    )
    panel, tab = panels.first, panels.page
    settle(panel)
    assert set(panel.locator(".wc-categories .wc-word").all_text_contents()) == set(NASTY)
    assert "$x$" in panel.locator(".wc-node text").all_text_contents()
    assert set(NASTY) <= set(panels.nth(1).locator(".wc-row bdi").all_text_contents())
    expect(panel.locator(".wc-header")).to_contain_text("<b>$n$")
    assert panels.locator("script, img, mjx-container").count() == 0
    assert tab.evaluate("window.hacked") is None
    for scheme in ("light", "dark"):
        tab.emulate_media(color_scheme=scheme)
        expect(tab.locator("body")).to_have_attribute(
            "data-jp-theme-light", str(scheme == "light").lower()
        )
        for part in ".wc-word", ".wc-note", ".wc-match", ".wc-node text", "select", "code":
            assert panel.locator(part).first.evaluate(CONTRAST) > 4.5, (scheme, part)


def test_the_picker_takes_pasted_text_and_uploads_and_a_panel_follows(run, tmp_path):
    panels = run(
        [
            "import wordcat_lab as wl\npicker = wl.widgets.corpus_picker('market')\npicker",
            "wl.widgets.hierarchy_explorer(picker)",
        ]
    )
    picker, follower = panels.first, panels.nth(1)
    picker.get_by_role("tab", name="Paste").click()
    picker.get_by_label("Text to load").fill("A cat ran. A dog sat. The cat sat. The dog ran.")
    picker.get_by_role("button", name="Load this text").click()
    expect(follower.locator(".wc-rows")).to_contain_text("catdog")

    (large := tmp_path / "Ёлка.txt").write_text("Ёлка растёт в лесу.\n" * 150_000, "utf-8")
    picker.get_by_role("tab", name="Upload").click()
    picker.get_by_label("Files to upload").set_input_files(large)
    expect(picker.locator(".wc-stages")).to_contain_text("600,000")
    expect(follower.locator(".wc-rows")).to_contain_text("ёлка")
    assert evaluate(picker.page, "eval(picker.call).n_types") == 4
