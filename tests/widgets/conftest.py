import pytest

import wordcat_lab as wl


@pytest.fixture(scope="session")
def market():
    return wl.load_corpus("market")


@pytest.fixture
def explorer(market):
    return wl.widgets.pattern_explorer(market, th=32_000, tc=32_000, tp=20_000, zt=2, zb=0)


@pytest.fixture(scope="session")
def speeches(sotu):
    """Enough real text for every method to find something."""
    return sotu.select("year >= 1990")
