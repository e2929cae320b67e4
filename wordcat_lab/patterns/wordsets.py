"""Many sets of words in two arrays."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse


@dataclass(frozen=True)
class WordSets:
    """Set `i` is `members[starts[i]:starts[i + 1]]`. Members are numbers, and rise."""

    members: np.ndarray
    starts: np.ndarray

    @staticmethod
    def of(sets: Iterable[Iterable[int]]) -> "WordSets":
        listed = [sorted(members) for members in sets]
        members = np.array([member for members in listed for member in members], np.int32)
        return WordSets(members, np.cumsum([0, *map(len, listed)]))

    @staticmethod
    def joined(parts: list["WordSets"]) -> "WordSets":
        members = np.concatenate([np.zeros(0, np.int32), *(part.members for part in parts)])
        return WordSets(members, np.cumsum(np.concatenate([[0], *(part.sizes for part in parts)])))

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, index: np.ndarray) -> "WordSets":
        sizes = self.sizes[index]
        starts = np.concatenate([[0], np.cumsum(sizes)])
        shifts = np.repeat(self.starts[:-1][index] - starts[:-1], sizes)
        return WordSets(self.members[np.arange(starts[-1]) + shifts], starts)

    @property
    def sizes(self) -> np.ndarray:
        return np.diff(self.starts)

    @property
    def owners(self) -> np.ndarray:
        """For each member, the number of its set."""
        return np.repeat(np.arange(len(self)), self.sizes)

    def lists(self) -> list[list[int]]:
        members = self.members.tolist()
        return [members[start:stop] for start, stop in pairwise(self.starts.tolist())]

    def renamed(self, numbers: np.ndarray) -> "WordSets":
        """With `numbers[m]` for every member `m`."""
        keys = self.owners << 32 | numbers[self.members]
        keys.sort()
        return WordSets(keys.astype(np.int32), self.starts)

    def matrix(self, width: int) -> sparse.csr_array:
        ones = np.ones(len(self.members), np.int32)
        return sparse.csr_array((ones, self.members, self.starts), shape=(len(self), width))

    def order(self) -> np.ndarray:
        """The sets in dictionary order."""
        return pc.sort_indices(self._as_bytes()).to_numpy().astype(np.int64)

    def distinct(self) -> tuple["WordSets", np.ndarray]:
        """The distinct sets, and which of them each set is."""
        which = self._as_bytes().dictionary_encode().indices.to_numpy()
        return self[np.unique(which, return_index=True)[1]], which

    def _as_bytes(self) -> pa.Array:
        """Each set as a string that sorts as the set does."""
        buffers = [None, pa.py_buffer(self.starts * 4), pa.py_buffer(self.members.astype(">u4"))]
        return pa.Array.from_buffers(pa.large_binary(), len(self), buffers)


def alphabetical(types: pa.Array, ids: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Word ids in code-point order, and where each of `ids` stands in it."""
    order = pc.sort_indices(types.take(ids)).to_numpy()
    places = np.empty(len(ids), np.int32)
    places[order] = np.arange(len(ids))
    return ids[order], places
