import pytest

import wordcat_lab as wl


@pytest.fixture(scope="module")
def addresses(sotu, cache):
    return wl.semantic_categories(sotu, cache=cache)


def test_precision_is_well_above_word2vecs_on_the_built_in_corpus(addresses, shared):
    scores = wl.evaluation.meaning_scores(addresses, words=[1000, 2000], resamples=1)
    assert (scores["words"] >= [1000, 2000]).all()
    assert (scores["precision"] >= [0.44, 0.36]).all()
    assert (scores["mean_size"] >= 4).all()


def test_a_state_and_a_river(addresses):
    state, river = addresses.categories_of("mississippi").values()
    assert "tennessee" in state and "potomac" in river
    assert addresses.patterns["pattern"][0] == "X and Y"
    assert {"north", "south", "east", "west"} in map(set, addresses.groups.values())


def test_frequent_content_words_are_members_and_function_words_are_not(addresses):
    members = set(addresses.categories["word"])
    assert {"war", "peace", "nations"} <= members
    assert members.isdisjoint({"the", "of", "and", "into"})


def test_army_and_navy(sotu, cache):
    grown = wl.grow_category(sotu, ["army", "navy"], cache=cache)
    assert {"militia", "fleet", "troops"} <= set(grown.groups[1])
    assert len(grown.evidence("army", "navy")) > 100


def test_russian(shared):
    prose = wl.load_corpus(shared / "data" / "russian-prose.zip").sample(1_500_000)
    ranked = wl.semantic_categories(prose, n_words=5000)
    assert "X и Y" in ranked.patterns["pattern"][:3].tolist()
    assert any("тридцать" in words for words in ranked.categories_of("двадцать").values())
