import pandas as pd
import pytest

import wordcat_lab as wl
from wordcat_lab import evaluation as ev

GROUPS = [[f"{letter}{n}" for n in range(4 + i % 3)] for i, letter in enumerate("abcdefghijkl")]


def read(path):
    return pd.read_excel(path) if path.suffix == ".xlsx" else wl.export.read_table(path)


def rated(sheet):
    """As a rater would fill it in who sees that a category's words start alike."""
    table = read(sheet)
    alike = [len({word[0] for word in words.split(", ")}) == 1 for words in table["words"]]
    return table.assign(rating=[4 if same else 1 for same in alike])


@pytest.fixture
def sheet(tmp_path):
    return ev.rating_sheet(GROUPS, tmp_path / "sheet.csv")[0]


def test_the_sheet_is_blind_and_its_controls_match(sheet):
    shown, key = read(sheet), read(sheet.with_name("sheet.key.tsv"))
    assert list(shown.columns) == ["item", "words", "rating", "note", "scale"]
    assert shown["item"].tolist() == key["item"].tolist()
    found, controls = (key[key["kind"] == kind] for kind in ("found", "control"))
    assert sorted(found["words"]) == [", ".join(group) for group in GROUPS]
    assert sorted(found["size"]) == sorted(controls["size"])
    assert (key["kind"] != key["kind"].shift()).sum() > 6


@pytest.mark.parametrize(
    ("name", "save"),
    [
        ("a.csv", lambda table, path: table.to_csv(path, index=False)),
        ("a.csv", lambda t, path: t.astype({"rating": float}).to_csv(path, sep=";", decimal=",")),
        ("a.txt", lambda table, path: table.to_csv(path, sep="\t", encoding="utf-16")),
        ("a.xlsx", lambda t, path: t.rename(columns=str.title).to_excel(path, startrow=2)),
    ],
)
def test_scores_survive_sorting_and_saving(sheet, name, save):
    save(rated(sheet).sort_values("words"), sheet.with_name(name))
    scores = ev.rating_scores(sheet.with_name(name), sheet.with_name("sheet.key.tsv"))
    columns = ["score", "chance", "covered", "categories", "controls", "mean_size"]
    assert scores[columns].to_numpy().tolist() == [[4, 1, 1, 12, 12, 5], [1, 0, 1, 12, 12, 5]]


def test_two_results_and_two_raters(tmp_path):
    mixed = [list(words) for words in zip(*GROUPS, strict=False)]
    sheet, _ = ev.rating_sheet({"good": GROUPS, "bad": mixed}, tmp_path / "sheet.xlsx")
    table = rated(sheet)
    table.to_excel(sheet)
    table.assign(rating=table["rating"].clip(2, 3)).to_csv(tmp_path / "second.csv")
    scores = ev.rating_scores([sheet, tmp_path / "second.csv"]).xs("rating", level="measure")
    assert scores["score"].to_dict() == {"bad": 1.5, "good": 3.5}
    assert scores[["raters", "agreement"]].iloc[0].tolist() == pytest.approx([2, 1])


def test_ratings_are_not_overwritten(sheet):
    rated(sheet).to_csv(sheet)
    with pytest.raises(ValueError, match="overwrite=True"):
        ev.rating_sheet(GROUPS, sheet, seed=1)
    assert ev.rating_scores(sheet)["score"].tolist() == [4, 1]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda table: table.assign(rating=""), "Nothing is rated"),
        (lambda table: table.assign(rating=5), "'5' in row 2"),
        (lambda table: table.drop(columns="rating"), "no column 'rating'"),
        (lambda table: table.head(1), "Too few rows"),
        (lambda table: pd.concat([table, table.assign(rating=2)]), "twice"),
    ],
)
def test_a_badly_filled_sheet_says_what_to_fix(sheet, change, message):
    change(rated(sheet)).to_csv(sheet, index=False)
    with pytest.raises(ValueError, match=message):
        ev.rating_scores(sheet)


def test_another_sheets_key_is_refused(sheet):
    _, key = ev.rating_sheet(GROUPS, sheet.with_name("other.csv"), seed=1)
    rated(sheet).to_csv(sheet)
    with pytest.raises(ValueError, match="none of the key's items"):
        ev.rating_scores(sheet, key)


def test_no_word_becomes_a_formula(tmp_path):
    sheet, _ = ev.rating_sheet([["=1+1", "x", "y"], ["a", "b", "c"]], tmp_path / "sheet.csv")
    assert '"\'=1+1, x, y"' in sheet.read_text("utf-8")
