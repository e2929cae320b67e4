import pytest

import wordcat_lab as wl
from tests.semantic import planted


@pytest.fixture(scope="package")
def corpus():
    return planted.corpus()


@pytest.fixture(scope="package")
def cache():
    return wl.Cache()


@pytest.fixture(scope="package")
def ranked(corpus, cache):
    return wl.semantic_categories(corpus, cache=cache)
