"""Choosing the symmetric patterns by ZT and ZB."""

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
        higher, lower = np.empty(scores.shape, np.int64), np.empty(scores.shape, np.int64)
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
        rows = []
        for scores, higher, lower in zip(self.scores.T, self.higher.T, self.lower.T, strict=True):
            top, bottom = higher < self.zt, lower < self.zb
            rows.append(
                {
                    "top_score": scores[top].min(initial=1.0),
                    "top_patterns": top.sum(),
                    "zt_from": higher[top].max(initial=-1) + 1,
                    "zt_to": max(top.sum(), self.zt),
                    "bottom_score": scores[bottom].max(initial=0.0),
                    "bottom_patterns": bottom.sum(),
                    "zb_from": lower[bottom].max(initial=-1) + 1,
                    "zb_to": max(bottom.sum(), self.zb),
                }
            )
        return pd.DataFrame(rows, pd.Index(MEASURES, name="measure"))
