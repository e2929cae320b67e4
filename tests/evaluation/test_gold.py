import zipfile

import pandas as pd
import pytest

import wordcat_lab as wl
from wordcat_lab import evaluation as ev

TAGS = {"café": "N", "null": "A", "word": "N", "ran": "V"}
ROWS = "".join(f"{word},{tag}\n" for word, tag in TAGS.items())
TREEBANK = """# text = Кошки спят у ворот.
1\tКошки\tкошка\tNOUN\t_\tNumber=Plur\t2\tnsubj\t_\t_
2\tспят\tспать\tVERB\t_\t_\t0\troot\t_\t_
3-4\tуворот\t_\t_\t_\t_\t_\t_\t_\t_
3\tу\tу\tADP\tIN\t_\t4\tcase\t_\t_
4\tворот\tворота\tNOUN\t_\t_\t2\tobl\t_\t_
5\t.\t.\tPUNCT\t_\t_\t2\tpunct\t_\t_

"""


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("plain.csv", f"word,label\n{ROWS}".encode()),
        ("headless.csv", ROWS.encode()),
        (
            "excel.CSV",
            f"Word;POS\n{ROWS}".replace(",", ";").replace("\n", "\r\n").encode("utf-8-sig"),
        ),
        ("titled.csv", f"My lexicon\n\nWord,Tag\n{ROWS},\n".encode()),
        ("notepad.tsv", f"word,label\n{ROWS}".replace(",", "\t").encode("utf-16")),
        ("lexicon.txt", ROWS.replace(",", " ").encode()),
        ("decomposed.csv", f"word,label\n{ROWS}".replace("café", "Cafe\u0301").encode()),
    ],
)
def test_a_table_gives_the_same_gold_however_it_was_saved(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    assert ev.load_gold(tmp_path / name).tags.to_dict() == TAGS


def test_workbooks_frames_and_mappings(tmp_path):
    frame = pd.DataFrame({"label": TAGS.values(), "note": "x", "word": TAGS.keys()})
    frame.to_excel(tmp_path / "gold.xlsx", index=False)
    for source in (tmp_path / "gold.xlsx", frame, frame.set_index("word"), TAGS, pd.Series(TAGS)):
        assert ev.load_gold(source).tags.to_dict() == TAGS


def test_counts_choose_the_most_frequent_tag(tmp_path):
    (tmp_path / "g.csv").write_text('word,tag,count\nrun,N,900\nrun,V,"1,200"\n')
    gold = ev.load_gold(tmp_path / "g.csv")
    assert gold.counts_tokens
    assert gold.table[["tag", "count"]].to_numpy().tolist() == [["V", 1200], ["N", 900]]
    assert gold.relabel({"V": "N"}).table["count"].tolist() == [2100]


def test_a_treebank_in_its_archive(tmp_path):
    with zipfile.ZipFile(tmp_path / "ud.zip", "w") as archive:
        archive.writestr("UD/ru.conllu", TREEBANK)
        archive.writestr("UD/LICENSE.txt", "Free to use")

    def tags(**options):
        return ev.load_gold(tmp_path / "ud.zip", **options).tags.to_dict()

    assert tags() == {"кошки": "NOUN", "спят": "VERB", "у": "ADP", "ворот": "NOUN"}
    assert tags(tags="fine") == tags() | {"кошки": "NOUN Number=Plur", "у": "IN"}
    assert set(tags(word="lemma")) == {"кошка", "спать", "у", "ворота"}
    assert "Кошки" in tags(lowercase=False)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no row with both"),
        ("a,b,c\nd,e,f\n", "word= and label="),
        ("word,tag,count\ncat,N,many\n", "'many' in row 2"),
        ("word,tag\ncat,N\ndog,N\none,two,N\n", "row 4"),
    ],
)
def test_a_bad_table_is_named_with_its_fault(tmp_path, content, message):
    (tmp_path / "bad.csv").write_text(content)
    with pytest.raises(ValueError, match=f"bad.csv.*{message}"):
        ev.load_gold(tmp_path / "bad.csv")


def test_unknown_gold_lists_the_choices():
    with pytest.raises(FileNotFoundError, match="'brill', 'brown'"):
        ev.load_gold("bril")
    with pytest.raises(ValueError, match="WordNet has no tags.*meaning_scores"):
        ev.load_gold("wordnet")


def test_labels_that_differ_in_case_get_a_warning():
    with pytest.warns(UserWarning, match="Noun, noun"):
        ev.load_gold({"cat": "noun", "dog": "Noun"})


def test_english_gold_is_left_out_for_other_languages():
    french = wl.Corpus.from_texts(["Les chevaux et leurs cavaliers traversent la rivière en 1812."])
    gold = ev.gold_for(french)
    assert (gold.meaning, gold.grammar) == (None, None)
    assert "the gold is English" in repr(gold)
    assert ev.gold_for(french, grammar={"chevaux": "N"}).grammar.tags["chevaux"] == "N"
