"""The awkward files of ../shared/inputs, each through `load_corpus`."""

import json
import warnings
from pathlib import Path

import pytest

import wordcat_lab as wl

EXPECTED = Path(__file__).resolve().parents[3] / "shared" / "inputs" / "expected.json"
CASES = json.loads(EXPECTED.read_text(encoding="utf-8")) if EXPECTED.exists() else {}
MESSAGES = {
    "chinese-unsegmented.txt": r"not to be split into words.*tokenizer=",
    "two-text-columns.csv": r"'question', 'answer'.*column=",
    "cut-short.zip": r"cut-short\.zip.* is damaged",
    "empty.txt": r"empty\.txt.* has no words",
    "picture.txt": r"picture\.txt.* is not text",
}


@pytest.mark.parametrize("name", CASES)
def test_file_gives_what_is_expected(shared, name):
    case, path = CASES[name], shared / "inputs" / name
    options = case.get("options", {})
    if "error" in case:
        with pytest.raises(ValueError, match=MESSAGES[name]):
            wl.load_corpus(path, **options)
    elif "warning" in case:
        with pytest.warns(UserWarning, match=MESSAGES[name]):
            wl.load_corpus(path, **options)
    else:
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            warnings.filterwarnings("ignore", ".*encoding is a guess")
            assert wl.load_corpus(path, **options).frequencies.to_dict() == case["frequencies"]
