"""Finding pattern instances in a shard's token ids.

Three things are packed into integers, so that counting them is sorting them:

- an *instance*: the position of its X, and its kind;
- a *pattern*: its kind, and the ids of its two high-frequency words (CHC has its one word twice);
- an *arc*: the lower of its two word ids, the higher, and whether it runs from the higher. In
  sorted order an arc therefore stands beside its reverse.

The loops have no branch that depends on the text: they always write, and advance only on a hit.
"""

from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc
from numba import njit

from wordcat_lab.corpus.corpus import Corpus

CONTENT, HIGH = 1, 2
KINDS = ("CHC", "CHCH", "CHHC", "HCHC")
# By kind, how far from X the other parts of an instance stand.
Y_AT = np.array([2, 2, 3, 2])
FIRST_AT, SECOND_AT = np.array([1, 1, 1, -1]), np.array([1, 3, 2, 1])
START_AT, STOP_AT = np.array([0, 0, 0, -1]), np.array([3, 4, 4, 3])
ID_BITS = 31
ID_MASK = (1 << ID_BITS) - 1

U = np.uint64  # numba tests a signed index for being negative, which is slow
_SCATTER = U(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class Thresholds:
    """What decides the role of each token, and so which runs are instances."""

    th: float
    tc: float
    punctuation: bool

    def roles(self, corpus: Corpus) -> np.ndarray:
        """By id, the CONTENT and HIGH bits."""
        rates, first_mark = rate(corpus, corpus.counts), corpus.n_types + 1
        high, content = rates > self.th, rates < self.tc
        high[0] = content[0] = content[first_mark:] = False
        final = pc.match_substring_regex(corpus.types[first_mark:], "[.!?…]")
        high[first_mark:] &= ~final.to_numpy(zero_copy_only=False) & self.punctuation
        return content.view(np.uint8) * CONTENT + high.view(np.uint8) * HIGH


def rate(corpus: Corpus, counts: np.ndarray) -> np.ndarray:
    """Counts per million words."""
    return counts * 1e6 / max(corpus.n_words, 1)


def pattern_key(kind: int, first: int, second: int) -> int:
    return (kind << ID_BITS | first) << ID_BITS | second


def pattern_parts(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Patterns' kinds, first words and second words."""
    kinds, first, second = keys >> U(2 * ID_BITS), keys >> U(ID_BITS), keys
    return kinds.astype(int), first.astype(np.int64) & ID_MASK, second.astype(np.int64) & ID_MASK


def arc_keys(sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
    low, high = np.minimum(sources, targets).astype(U), np.maximum(sources, targets).astype(U)
    return low << U(ID_BITS + 1) | high << U(1) | (sources > targets)


def arc_ends(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Arcs' sources and targets."""
    signed = keys.view(np.int64)
    low, high, backward = signed >> ID_BITS + 1, signed >> 1 & ID_MASK, (signed & 1).astype(bool)
    return np.where(backward, high, low), np.where(backward, low, high)


@dataclass(frozen=True)
class Lookup:
    """A sparse hash table from some patterns to their numbers."""

    keys: np.ndarray
    numbers: np.ndarray

    @staticmethod
    def of(patterns: np.ndarray) -> "Lookup":
        size = 1 << (len(patterns) * (16 if len(patterns) < 10_000 else 3)).bit_length()
        lookup = Lookup(np.zeros(size, U), np.full(size, -1, np.int32))
        _fill(patterns, lookup.keys, lookup.numbers)
        return lookup


def patterns_in(tokens: np.ndarray, roles: np.ndarray) -> np.ndarray:
    """The pattern of every instance."""
    return _patterns(tokens, _instances(tokens, roles))


def located(tokens: np.ndarray, roles: np.ndarray, lookup: Lookup) -> tuple[np.ndarray, np.ndarray]:
    """The instances of some patterns, in the text's order, and each one's pattern number."""
    found = _instances(tokens, roles)
    return _wanted(found, _patterns(tokens, found), lookup.keys, lookup.numbers)


def numbered_arcs(tokens: np.ndarray, roles: np.ndarray, lookup: Lookup, bits: int) -> np.ndarray:
    """The arc of every instance of some patterns, as `grouped_arcs` by pattern number."""
    return grouped_arcs(tokens, *located(tokens, roles, lookup), bits)


@njit(cache=True, nogil=True)
def _instances(tokens: np.ndarray, roles: np.ndarray) -> np.ndarray:
    size = len(tokens)
    role = np.zeros(size + 4, np.uint8)
    for i in range(size):
        role[U(i + 1)] = roles[U(tokens[U(i)])]
    kinds = np.empty(size, np.uint8)
    total = 0
    for i in range(size):
        c_h = role[U(i + 1)] & role[U(i + 2)] >> 1 & 1
        chc, chhc = c_h & role[U(i + 3)], c_h & role[U(i + 3)] >> 1 & role[U(i + 4)]
        chch, hchc = chc & role[U(i + 4)] >> 1, chc & role[U(i)] >> 1
        kinds[U(i)] = chc | chch << 1 | chhc << 2 | hchc << 3
        total += chc + chch + chhc + hchc
    places = np.empty(total + 1, np.uint32)
    hits = 0
    for i in range(size):
        places[U(hits)] = i
        hits += kinds[U(i)] != 0
    found = np.empty(total + 1, np.uint32)
    count = 0
    for hit in range(hits):
        place = places[U(hit)]
        present = kinds[place]
        for kind in range(4):
            found[U(count)] = place << 2 | kind
            count += present >> kind & 1
    return found[:total]


@njit(cache=True, nogil=True)
def _patterns(tokens: np.ndarray, found: np.ndarray) -> np.ndarray:
    keys = np.empty(len(found), U)
    for i in range(len(found)):
        place, kind = found[i] >> 2, U(found[i] & 3)
        first, second = tokens[U(place + FIRST_AT[kind])], tokens[U(place + SECOND_AT[kind])]
        keys[i] = (kind << U(ID_BITS) | U(first)) << U(ID_BITS) | U(second)
    return keys


@njit(cache=True, nogil=True, inline="always")
def _slot(key: np.uint64, keys: np.ndarray) -> np.uint64:
    mask = U(len(keys) - 1)
    slot = (key ^ key >> U(37)) * _SCATTER >> U(36) & mask
    while min(keys[slot], keys[slot] ^ key) != 0:  # neither empty nor this key
        slot = (slot + U(1)) & mask
    return slot


@njit(cache=True, nogil=True)
def _fill(patterns: np.ndarray, keys: np.ndarray, numbers: np.ndarray) -> None:
    for number in range(len(patterns)):
        slot = _slot(patterns[number], keys)
        keys[slot], numbers[slot] = patterns[number], number


@njit(cache=True, nogil=True)
def _wanted(
    found: np.ndarray, patterns: np.ndarray, keys: np.ndarray, numbers: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    numbered = np.empty(len(found), np.int32)
    count = 0
    for i in range(len(found)):
        number = numbers[_slot(patterns[i], keys)]
        found[U(count)], numbered[U(count)] = found[i], number
        count += number >= 0
    return found[:count], numbered[:count]


@njit(cache=True, nogil=True)
def grouped_arcs(
    tokens: np.ndarray, found: np.ndarray, groups: np.ndarray, bits: int
) -> np.ndarray:
    """Instances' arcs, with only `bits` for each word, below the number of each one's group."""
    keys = np.empty(len(found), U)
    count = 0
    for i in range(len(found)):
        place = found[i] >> 2
        x, y = tokens[U(place)], tokens[U(place + Y_AT[U(found[i] & 3)])]
        pair = (U(groups[i]) << U(bits) | U(min(x, y))) << U(bits) | U(max(x, y))
        keys[U(count)] = pair << U(1) | U(x > y)
        count += x != y
    return keys[:count]
