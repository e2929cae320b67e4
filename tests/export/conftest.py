import pytest

import wordcat_lab as wl
from tests import sample


@pytest.fixture(scope="package")
def results():
    """A result of every method, on one corpus with awkward words."""
    corpus = sample.corpus()
    return {
        "patterns": sample.found(corpus),
        "bigrams": wl.bigram_hierarchy(corpus, n_words=36),
        "semantic": wl.semantic_categories(corpus),
        "classes": wl.word_classes(corpus, k=8),
        "grown": wl.grow_category(corpus, ["pear", "plum"], n=4),
    }


@pytest.fixture(params=["patterns", "bigrams", "semantic", "classes", "grown"])
def result(request, results):
    return results[request.param]
