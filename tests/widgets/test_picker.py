import pytest

import wordcat_lab as wl
from tests.widgets.pages import click, find, message, page, request, send, text


@pytest.fixture
def picker(tmp_path):
    return wl.widgets.corpus_picker("market", folder=tmp_path)


def upload(picker, *pieces):
    for index, (number, name, content) in enumerate(pieces):
        chunk = {"index": index, "total": len(pieces), "number": number, "file": name}
        request(picker, [] if content is None else [memoryview(content)], chunk=chunk)
    return page(picker)


def row(shown, name):
    return next(row for row in find(shown, "tr") if text(row).startswith(name))


def test_the_catalogue_and_a_summary_are_shown(picker):
    shown = page(picker)
    assert all(row(shown, name) for name in wl.catalogue()["name"])
    assert f"words {picker.result.n_words}" in text(shown)
    assert picker.call == "wl.load_corpus('market')"


def test_files_and_folders_load_with_a_click(picker, tmp_path):
    (tmp_path / "letters").mkdir()
    (tmp_path / "letters" / "a.txt").write_text("Dear Sir.")
    (tmp_path / "letters" / "b.txt").write_text("Dear Madam, hello.")
    shown = click(picker, row(send(picker, tab="files"), "letters/"))
    assert picker.result.n_words == 5
    shown = click(picker, find(row(shown, "letters/"), "button")[0])
    click(picker, row(shown, "a.txt"))
    send(picker, lowercase=False)
    assert set(picker.result.frequencies.index) == {"Dear", "Sir"}
    assert eval(picker.call).fingerprint == picker.result.fingerprint


def test_uploads_are_joined_kept_and_replace_nothing(picker, tmp_path):
    upload(picker, (0, "a.txt", b"One tw"), (0, "a.txt", b"o."), (1, "a.txt", b"Three."))
    assert set(picker.result.frequencies.index) == {"one", "two", "three"}
    call = picker.call
    upload(picker, (0, "../a.txt", b"Four."))
    assert picker.result.n_words == 1 and eval(call).n_words == 3
    assert [path.parent.parent.name for path in tmp_path.rglob("*.txt")] == ["uploads"] * 3


def test_a_failed_load_keeps_the_corpus_and_says_why(picker):
    assert "zip it" in message(upload(picker, (0, "folder", None), (1, "b.txt", b"Text.")))
    assert "no words" in message(upload(picker, (0, "pasted.txt", b"")))
    assert picker.result.name == "market"


def test_a_table_is_read_from_the_column_that_is_typed(picker):
    upload(picker, (0, "posts.csv", b"title,body\nOne,Two three\nFour,Five six\n"))
    assert "body" in message(send(picker, column="missing"))
    send(picker, column="title")
    assert set(picker.result.frequencies.index) == {"one", "four"}


def test_warnings_appear_in_the_panel(picker):
    shown = upload(picker, (0, "a.txt", b"The same text."), (1, "b.txt", b"The same text."))
    assert "duplicates" in text(find(shown, "wc-message")[0])


def test_a_panel_follows_the_picker(picker):
    panel = wl.widgets.hierarchy_explorer(picker)
    send(panel, word="pears")
    upload(picker, (0, "pets.txt", b"A cat ran. A dog sat. The cat sat. The dog ran."))
    assert panel.corpus is picker.result
    assert panel.result.cluster_of("cat") == ["cat", "dog"]
    assert "pets.txt" in text(page(panel))
