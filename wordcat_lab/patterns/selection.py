"""Choosing the symmetric patterns by ZT and ZB."""

import sys
from dataclasses import dataclass
from itertools import compress

import numpy as np
import pandas as pd

from wordcat_lab.patterns.measures import MEASURES

TOP_IN = ("any", "all")


@dataclass(frozen=True)
class Selection:
    """Where the candidates stand. Arrays have a row a candidate, and a column a measure."""

    scores: np.ndarray
    higher: np.ndarray  # how many candidates score strictly higher
    lower: np.ndarray
    zt: int
    zb: int
    top_in: str

    @staticmethod
    def of(scores: np.ndarray, zt: int, zb: int, top_in: str) -> "Selection":
        scores = np.asfortranarray(scores)  # since the work goes a measure at a time
        higher, lower = np.empty_like(scores, np.int64), np.empty_like(scores, np.int64)
        for column, values in enumerate(scores.T):
            ranked = np.sort(values)
            higher[:, column] = len(values) - np.searchsorted(ranked, values, "right")
            lower[:, column] = np.searchsorted(ranked, values, "left")
        return Selection(scores, higher, lower, zt, zb, top_in)

    @property
    def top(self) -> np.ndarray:
        return self.higher < self.zt

    @property
    def bottom(self) -> np.ndarray:
        return self.lower < self.zb

    @property
    def selected(self) -> np.ndarray:
        return self._passes(self.top, self.bottom)

    def _passes(self, top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
        high_enough = top.all(-1) if self.top_in == "all" else top.any(-1)
        return np.asarray(high_enough & ~bottom.any(-1))

    def reasons(self) -> np.ndarray:
        """Why each candidate is kept or dropped, in words."""
        flags = np.hstack([self.top, self.bottom])
        _, first, which = np.unique(flags @ 2 ** np.arange(6), True, True)
        return np.array([self._reason(flags[i, :3], flags[i, 3:]) for i in first], object)[which]

    def _reason(self, top: np.ndarray, bottom: np.ndarray) -> str:
        def listed(mask: np.ndarray) -> str:
            return ", ".join(compress(MEASURES, mask)).upper()

        if self._passes(top, bottom):
            return f"kept: in the top {self.zt} of {listed(top)}"
        if bottom.any():
            return f"dropped: in the bottom {self.zb} of {listed(bottom)}"
        return f"dropped: not in the top {self.zt} of {listed(~top)}"

    def cuts(self) -> pd.DataFrame:
        """A row a measure: where its top and bottom end, and the values that would cut there too.

        Tied patterns share one fate, so every ZT from `zt_from` to `zt_to` gives the same top.
        """
        top, bottom = self.top, self.bottom
        n_top, n_bottom = top.sum(0), bottom.sum(0)
        columns = {
            "top_score": self.scores.min(0, initial=1.0, where=top),
            "top_patterns": n_top,
            "zt_from": self.higher.max(0, initial=-1, where=top) + 1,
            "zt_to": np.maximum(n_top, min(self.zt, sys.maxsize)),
            "bottom_score": self.scores.max(0, initial=0.0, where=bottom),
            "bottom_patterns": n_bottom,
            "zb_from": self.lower.max(0, initial=-1, where=bottom) + 1,
            "zb_to": np.maximum(n_bottom, min(self.zb, sys.maxsize)),
        }
        return pd.DataFrame(columns, pd.Index(MEASURES, name="measure"), copy=False)
