import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import v_measure_score
from sklearn.metrics.cluster import contingency_matrix

import wordcat_lab as wl
from wordcat_lab import evaluation as ev

TAGS = {"cat": "N", "dog": "N", "cow": "N", "ran": "V", "sat": "V", "red": "A"}
WORDS = [f"w{n}" for n in range(12)]


def majority_share(tags, classes):
    return contingency_matrix(tags, classes).max(axis=0).sum() / len(tags)


@given(
    counts=st.dictionaries(
        st.tuples(st.sampled_from(WORDS), st.sampled_from("ABC")), st.integers(1, 9), min_size=1
    ),
    classes=st.lists(st.integers(-1, 3), min_size=12, max_size=12),
)
def test_scores_agree_with_scikit_learn(counts, classes):
    class_of = dict(zip(WORDS, classes, strict=True)) | {min(counts)[0]: 0}
    gold = ev.load_gold(
        pd.DataFrame([(*pair, n) for pair, n in counts.items()], columns=["word", "tag", "count"])
    )
    members = [(c, word) for word, c in class_of.items() if c >= 0]
    table = pd.DataFrame(members, columns=["category", "word"])
    tokens = [(tag, class_of[word]) for (word, tag), n in counts.items() for _ in range(n)]
    types = [(gold.tags[word], c) for c, word in members if word in gold.tags]
    scores = ev.quick_scores(table, gold)
    assert scores["v_measure"] == pytest.approx(v_measure_score(*zip(*tokens, strict=True)))
    assert scores["many_to_one"] == pytest.approx(majority_share(*zip(*tokens, strict=True)))
    placed = [token for token in tokens if token[1] >= 0]
    assert scores["token_purity"] == pytest.approx(majority_share(*zip(*placed, strict=True)))
    assert scores["purity"] == pytest.approx(majority_share(*zip(*types, strict=True)))


def test_a_score_comes_with_interval_chance_coverage_and_sizes():
    row = ev.grammar_scores([["cat", "dog", "ran", "zzz"], ["sat", "red"]], TAGS).loc["purity"]
    assert row["score"] == pytest.approx(3 / 5)
    assert row["low"] < row["score"] < row["high"]
    assert row[["covered", "words", "categories", "mean_size", "largest"]].tolist() == [
        5 / 6, 6, 2, 3, 4,
    ]  # fmt: skip


def test_chance_is_that_of_shuffled_categories_of_the_same_sizes():
    gold = {"a": "X", "b": "X", "c": "Y", "d": "Y"}
    pairs = ev.grammar_scores([["a", "b"], ["c", "d"]], gold, shuffles=600).loc["purity"]
    assert pairs["score"] == 1
    assert pairs["chance"] == pytest.approx(1 / 3 + 2 / 3 * 0.5, abs=0.03)
    alone = ev.grammar_scores([[word] for word in gold], gold).loc["purity"]
    assert alone["score"] == alone["chance"] == 1  # tiny clusters win nothing over chance


def test_the_interval_is_as_wide_as_a_binomial_one():
    gold = {f"w{n}": "X" if n < 700 else "Y" for n in range(1000)}
    row = ev.grammar_scores([list(gold)], gold).loc["purity"]
    margin = 1.96 * np.sqrt(0.7 * 0.3 / 1000)
    assert [row["low"], row["high"]] == pytest.approx([0.7 - margin, 0.7 + margin], abs=0.006)


def test_a_lexicon_counts_the_tokens_of_the_corpus():
    corpus = wl.Corpus.from_texts(["ran " * 8 + "cat dog"])
    scores = ev.quick_scores([["cat", "dog", "ran"]], TAGS, corpus=corpus)
    assert (scores["purity"], scores["token_purity"]) == pytest.approx((2 / 3, 0.8))


def test_fine_tags_tell_plurals_apart():
    nouns = [["army", "navy", "armies", "navies"]]
    assert ev.quick_scores(nouns)["purity"] == 1
    assert ev.quick_scores(nouns, ev.load_gold(tags="fine"))["purity"] == 0.5


def test_every_form_of_categories_gives_the_same_table():
    lists = [["cat", "dog", "ran"], ["sat", "red"]]
    table = pd.DataFrame({"category": list("xxxyy"), "word": sum(lists, [])})
    expected = ev.grammar_scores(lists, TAGS)
    for same in (table, dict(zip("xy", lists, strict=True)), pd.concat([table, table])):
        pd.testing.assert_frame_equal(ev.grammar_scores(same, TAGS), expected)


@pytest.mark.parametrize(
    ("categories", "options", "message"),
    [
        ([["чай", "молоко"]], {}, "shares no words.*'чай'.*treebank"),
        ([], {}, "no categories"),
        (["cat", "dog"], {}, "lists of words"),
        (pd.DataFrame({"word": ["cat"]}), {}, "needs the columns"),
        (pd.DataFrame({"category": [1], "word": [None]}), {}, "keep_default_na"),
        ([["cat"]], {"level": 2}, "has levels"),
        ([["cat"]], {"resamples": 0}, "resamples"),
    ],
)
def test_what_cannot_be_scored_says_why(categories, options, message):
    with pytest.raises(ValueError, match=message):
        ev.grammar_scores(categories, **options)


@pytest.fixture(scope="module")
def tree():
    text = "A cat ran. A dog sat. The cat sat. The dog ran. A cow ran. The cow sat."
    return wl.bigram_hierarchy(wl.Corpus.from_texts([text]))


def test_levels_fall_from_pure_clusters_to_chance_at_the_root(tree):
    table = ev.level_scores(tree, TAGS | {"a": "D", "the": "D"}).query("measure == 'purity'")
    assert table["level"].tolist() == list(range(1, tree.depth + 1))
    assert table["score"].iloc[0] == 1
    assert table[["score", "chance"]].iloc[-1].tolist() == pytest.approx([3 / 7, 3 / 7])


def test_the_largest_subtree_is_the_highest_that_is_pure_enough():
    class Tree:
        levels = pd.DataFrame(
            {1: [1, 1, 2, 2, 2, 3, 3], 2: [1, 1, 1, 1, 1, 2, 2], 3: [1] * 7}, index=list("abcdefg")
        )

    gold = dict(zip("abcdefg", "NNNNAVV", strict=True))
    columns = ["words", "initial_clusters", "misplaced", "level", "total"]
    loose = ev.largest_subtrees(Tree, gold)
    assert loose.loc["N", columns].tolist() == [4, 2, 1, 2, 4]
    assert loose.loc["V", columns].tolist() == [2, 1, 0, 1, 2]
    assert loose.loc["A", "words"] == 0
    assert ev.largest_subtrees(Tree, gold, purity=1).loc["N", columns].tolist() == [2, 1, 0, 1, 4]


def test_misplaced_words_are_bold_and_words_stay_text():
    marked = ev.marked_clusters([["cat", "dog", "<b>$x$", "*new*"]], TAGS | {"<b>$x$": "V"})
    assert marked.table["misplaced"].tolist() == [False, False, True, False]
    assert "cat, dog, <b>&lt;b&gt;<span>$</span>x" in marked._repr_html_()
    assert r"(N): cat, dog, **\<b\>\$x\$**, *\*new\**" in marked.to_markdown()
    assert repr(marked).startswith("1 of 3 tagged words in 1 clusters are misplaced")
