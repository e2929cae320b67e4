"""The programs are stood in for by scripts that write their formats."""

import sys

import numpy as np
import pandas as pd
import pytest
from scipy.cluster.hierarchy import linkage

import wordcat_lab as wl
from wordcat_lab.evaluation import alternatives

BY_LENGTH = """
from pathlib import Path
words = set(Path("text").read_text("utf-8").split())
Path("out/paths").write_text("".join(f"{line}\\n" for line in ({row} for w in words)), "utf-8")
"""
CORPUS = wl.Corpus.from_sentences([["a", "чай", "new york", "."], ["a", "b", "<s>", "null"]])


@pytest.fixture
def install(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))

    def write(name, code):
        (tmp_path / name).write_text(f"#!{sys.executable}\n{code}")
        (tmp_path / name).chmod(0o755)

    return write


@pytest.mark.parametrize(
    ("name", "run", "row"),
    [
        ("wcluster", alternatives.brown_clusters, "f'{len(w):b}\\t{w}\\t1'"),
        ("clustercat", alternatives.clustercat_classes, "f'{w}\\t{len(w)}'"),
    ],
)
def test_a_program_gets_every_token_whole(install, name, run, row):
    assert not alternatives.installed()[name]
    with pytest.raises(FileNotFoundError, match=f"{name} is not installed: build"):
        run(CORPUS, k=3)
    install(name, BY_LENGTH.replace("{row}", row))
    groups = run(CORPUS, k=3).categories.groupby("category")["word"].agg(list).tolist()
    assert groups == [["a", "b"], ["<s>", "new york", "чай"], ["null"]]
    install(name, "raise SystemExit('out of memory')")
    with pytest.raises(ValueError, match=f"{name} failed with status 1. out of memory"):
        run(CORPUS, k=3)


def test_vectors_are_cut_as_tightly_as_covers_the_words():
    points = {"army": 0, "armies": 1, "xq": 3, "red": 50, "blue": 53, "green": 57, "far": 200}
    frequent = {f"w{i}": 1000 for i in range(100)}
    vectors = pd.Series(frequent | points).to_frame()
    model = alternatives.Word2Vec(vectors, np.ones(107), linkage(vectors[100:], "average"), 0.0)
    assert set(model.categories(3)["word"]) == {"army", "armies", "xq"}
    assert model.categories(4).groupby("category").size().tolist() == [3, 3]
    gold = {"army": "force", "red": "hue", "blue": "hue", "green": "hue"}
    assert len(model.categories(3, gold=gold)) == 6
    assert model.classes(2).groupby("category").size().tolist() == [100, 7]


def test_word2vec(sotu):
    with pytest.raises(ValueError, match="needs 103 words that occur 5 times"):
        alternatives.word2vec(CORPUS)
    pytest.importorskip("gensim")
    corpus = sotu.sample(20_000)
    vectors = alternatives.word2vec(corpus, epochs=1).vectors
    assert vectors.index.tolist() == corpus.frequencies.index[corpus.frequencies >= 5].tolist()
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), 1, rtol=1e-5)
