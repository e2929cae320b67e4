"""The patterns that set like words side by side, each weighted by how symmetric it is."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from wordcat_lab.corpus.corpus import Corpus
from wordcat_lab.patterns.instances import Thresholds, arc_ends, rate
from wordcat_lab.patterns.measures import ARCS, SYMMETRIC
from wordcat_lab.patterns.survey import Survey

FRAME_WORDS = 300
LEAST_RATE = 20
MOST_PATTERNS = 30


@dataclass(frozen=True)
class Coordination:
    """Patterns, and a row for each of their arcs: pattern (its row), source, target, count."""

    patterns: pd.DataFrame
    keys: np.ndarray
    arcs: pd.DataFrame

    def graph(self, rows: np.ndarray, size: int) -> sparse.csr_array:
        """The weight of the instances from one word to another. `rows` numbers them, by id."""
        source, target = rows[self.arcs["source"]], rows[self.arcs["target"]]
        weights = self.patterns["weight"].to_numpy()[self.arcs["pattern"]] * self.arcs["count"]
        kept = (source >= 0) & (target >= 0)
        entries = weights.to_numpy(np.float32)[kept], (source[kept], target[kept])
        return sparse.csr_array(entries, shape=(size, size))


def thresholds(corpus: Corpus) -> Thresholds:
    """The commonest words and marks frame patterns, and any word but a function word fills them."""
    rates = rate(corpus, corpus.counts[1 : corpus.n_types + 1])
    frame = rates[FRAME_WORDS] if len(rates) > FRAME_WORDS else 0
    return Thresholds(float(frame), function_rate(corpus), True)


def function_rate(corpus: Corpus) -> float:
    """Words at or above this rate are taken for function words."""
    return float(max(1000, rate(corpus, np.array(40))))


def discover(survey: Survey) -> Coordination:
    candidates = survey.candidates(max(LEAST_RATE, float(rate(survey.corpus, np.array(2)))))
    arcs, symmetric = candidates.measured.sizes[:, [ARCS, SYMMETRIC]].T
    pairs = symmetric / 2
    symmetry = 2 * (pairs - np.sqrt(pairs)) / arcs.clip(1)
    order = np.argsort(-symmetry, kind="stable")[:MOST_PATTERNS]
    order = order[symmetry[order] > 0]
    chosen = candidates.patterns[order]
    found = survey.arcs(chosen, candidates)
    table = candidates.table.iloc[order][["pattern", "count"]].reset_index(drop=True)
    table["symmetry"] = candidates.table["m3"].to_numpy()[order]
    table["weight"] = symmetry[order] / symmetry.max(initial=1e-9)
    source, target = arc_ends(found.arcs.keys)
    columns = {
        "pattern": np.repeat(np.arange(len(found)), np.diff(found.starts)),
        "source": source,
        "target": target,
        "count": found.arcs.counts,
    }
    return Coordination(table, chosen.keys, pd.DataFrame(columns))
