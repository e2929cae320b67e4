"""The greedy merge: the pair of sets with the highest Jaccard overlap first, again and again.

Each set looks for its best partner among the sets that are older than it, and waits in a heap under
that pair. The best pair of all is then the first one whose sets both still live. A set whose
partner has died looks again when it comes up. Memory is linear in the sets.

Sets meet through each word's list of sets. Partners share more than half of their words, so they
still meet twice if each is left off the lists of its commonest hubs, up to one less than half of
its words. Those lists would be the longest. Bit masks count the shared hubs instead.
"""

import numpy as np
from numba import njit

from wordcat_lab.patterns.instances import U
from wordcat_lab.patterns.wordsets import WordSets

_MASKS = 4  # integers of 64 bits for each set, which say which of the hubs it has
HUBS = 64 * _MASKS  # the words that are in most sets
_PLAIN = 2 * HUBS  # in `overlap`, meeting through a hub counts 1, and through another word this


def merge_greedily(sets: WordSets, holding: np.ndarray) -> WordSets:
    """`holding` counts, for each word, the sets that hold it."""
    bits = np.full(len(holding), -1)
    hubs = np.argsort(-holding, kind="stable")[:HUBS]
    bits[hubs] = np.arange(len(hubs))
    pool, bounds, alive = _greedy(sets.members, sets.starts, np.append(0, np.cumsum(holding)), bits)
    return WordSets(pool, bounds)[alive]


@njit(cache=True, nogil=True)
def _compare(pool: np.ndarray, bounds: np.ndarray, a: int, b: int) -> int:
    """Negative if set `a` comes before set `b` in dictionary order."""
    size_a, size_b = bounds[a + 1] - bounds[a], bounds[b + 1] - bounds[b]
    for i in range(min(size_a, size_b)):
        if pool[bounds[a] + i] != pool[bounds[b] + i]:
            return pool[bounds[a] + i] - pool[bounds[b] + i]
    return size_a - size_b


@njit(cache=True, nogil=True)
def _precedes(pool: np.ndarray, bounds: np.ndarray, pairs: np.ndarray, a: int, b: int) -> bool:
    """Which of two pairs of equal Jaccard overlap merges first."""
    order = _compare(pool, bounds, pairs[a, 0], pairs[b, 0])
    return order < 0 if order else _compare(pool, bounds, pairs[a, 1], pairs[b, 1]) < 0


@njit(cache=True, nogil=True)
def _greedy(
    members: np.ndarray, starts: np.ndarray, list_starts: np.ndarray, bits: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    given = len(starts) - 1
    pool, bounds = np.empty(4 * len(members), np.int32), np.zeros(2 * given + 1, np.int64)
    lists, list_stops = np.empty(len(members), np.int32), list_starts.copy()  # a word's sets
    sizes = np.zeros(2 * given, np.int32)  # 0 once a set is merged away
    masks = np.zeros((2 * given, _MASKS), U)
    for new in range(given):
        bounds[new + 1], sizes[new] = starts[new + 1], starts[new + 1] - starts[new]
        for at in range(starts[new], starts[new + 1]):
            word = pool[at] = members[at]
            if bits[word] >= 0:
                masks[new, bits[word] >> 6] |= U(1) << U(bits[word] & 63)
        _enlist(pool[bounds[new] : bounds[new + 1]], new, lists, list_stops, bits, masks)
    overlap, met = np.zeros(2 * given, np.int32), np.empty(2 * given + 1, np.int32)
    pairs, jaccard = np.empty((2 * given, 2), np.int64), np.zeros(2 * given)
    heap, waiting = np.empty(given + 1, np.int64), 0
    count, looked = given, 0
    while looked < given or waiting:
        if looked < given:
            seeker = looked
            looked += 1
        else:
            seeker, waiting = heap[0], waiting - 1
            moved, at = heap[waiting], 0
            while 2 * at + 1 < waiting:
                child = 2 * at + 1
                a, b = heap[child], heap[min(child + 1, waiting - 1)]
                if jaccard[b] > jaccard[a] or (
                    jaccard[b] == jaccard[a] and _precedes(pool, bounds, pairs, b, a)
                ):
                    child, a = child + 1, b
                if jaccard[moved] > jaccard[a] or (
                    jaccard[moved] == jaccard[a] and _precedes(pool, bounds, pairs, moved, a)
                ):
                    break
                heap[at], at = a, child
            heap[at] = moved
            if not sizes[seeker]:
                continue
            a, b = pairs[seeker, 0], pairs[seeker, 1]
            if sizes[a] and sizes[b]:
                if bounds[count] + sizes[a] + sizes[b] > len(pool):
                    pool = np.concatenate((pool, pool))
                sizes[a] = sizes[b] = 0
                _unite(pool, bounds, a, b, count, lists, list_starts, list_stops, sizes)
                for part in range(_MASKS):
                    masks[count, part] = masks[a, part] | masks[b, part]
                united = pool[bounds[count] : bounds[count + 1]]
                _enlist(united, count, lists, list_stops, bits, masks)
                seeker, count = count, count + 1
        partner, jaccard[seeker] = _best_partner(
            pool, bounds, seeker, lists, list_starts, bits, masks, sizes, overlap, met
        )
        if partner >= 0:
            swap = _compare(pool, bounds, partner, seeker) > 0
            pairs[seeker, 0], pairs[seeker, 1] = (seeker, partner) if swap else (partner, seeker)
            at, waiting = waiting, waiting + 1
            while at:
                a = heap[(at - 1) // 2]
                if jaccard[a] > jaccard[seeker] or (
                    jaccard[a] == jaccard[seeker] and _precedes(pool, bounds, pairs, a, seeker)
                ):
                    break
                heap[at], at = a, (at - 1) // 2
            heap[at] = seeker
    return pool[: bounds[count]], bounds[: count + 1], sizes[:count] > 0


@njit(cache=True, nogil=True)
def _unite(
    pool: np.ndarray,
    bounds: np.ndarray,
    a: int,
    b: int,
    new: int,
    lists: np.ndarray,
    list_starts: np.ndarray,
    list_stops: np.ndarray,
    sizes: np.ndarray,
) -> None:
    """Write the union of two dead sets as set `new`, and take them off its words' lists."""
    i, j, at = bounds[a], bounds[b], bounds[new]
    while i < bounds[a + 1] or j < bounds[b + 1]:
        from_a = pool[i] if i < bounds[a + 1] else len(list_starts)
        from_b = pool[j] if j < bounds[b + 1] else len(list_starts)
        word = pool[at] = min(from_a, from_b)
        i, j, at = i + (from_a == word), j + (from_b == word), at + 1
        kept = list_starts[word]
        for place in range(list_starts[word], list_stops[word]):
            other = lists[U(kept)] = lists[U(place)]
            kept += (other != a) & (other != b)
        list_stops[word] = kept
    bounds[new + 1], sizes[new] = at, at - bounds[new]


@njit(cache=True, nogil=True)
def _enlist(
    words: np.ndarray,
    new: int,
    lists: np.ndarray,
    list_stops: np.ndarray,
    bits: np.ndarray,
    masks: np.ndarray,
) -> None:
    first = _first_listed(masks, new, len(words))
    for word in words:
        if not 0 <= bits[word] < first:
            lists[list_stops[word]] = new
            list_stops[word] += 1


@njit(cache=True, nogil=True)
def _first_listed(masks: np.ndarray, number: int, size: int) -> int:
    """The bit of the commonest hub under which a set is listed."""
    spare = max(size // 2 - 1, 0)
    for part in range(_MASKS):
        rest = masks[number, part]
        while rest and spare:
            rest, spare = rest & rest - U(1), spare - 1
        if rest:
            return 64 * part + _ones(~rest & rest - U(1))
    return 64 * _MASKS


@njit(cache=True, nogil=True)
def _ones(x: np.uint64) -> int:
    """The number of bits that are set. The compiler turns this into one instruction."""
    count = 0
    while x:
        x &= x - U(1)
        count += 1
    return count


@njit(cache=True, nogil=True)
def _best_partner(
    pool: np.ndarray,
    bounds: np.ndarray,
    seeker: int,
    lists: np.ndarray,
    list_starts: np.ndarray,
    bits: np.ndarray,
    masks: np.ndarray,
    sizes: np.ndarray,
    overlap: np.ndarray,
    met: np.ndarray,
) -> tuple[int, float]:
    """The older set that `seeker` would best merge with, or -1, and their Jaccard overlap."""
    size, count = sizes[seeker], 0
    first = _first_listed(masks, seeker, size)
    for word in pool[bounds[seeker] : bounds[seeker + 1]]:
        if 0 <= bits[word] < first:
            continue
        at, step = list_starts[word], 1 if bits[word] >= 0 else _PLAIN
        while lists[U(at)] != seeker:
            other = met[U(count)] = lists[U(at)]
            before = overlap[U(other)]
            count += before == 0
            overlap[U(other)] = before + step
            at += 1
    twice = 0
    for i in range(count):
        other = met[U(twice)] = met[U(i)]
        times = overlap[U(other)]
        enough = (times != 1) & (times != _PLAIN)
        overlap[U(other)] = times * enough
        twice += enough
    best, highest = -1, 0.0
    for other in met[:twice]:
        shared, overlap[U(other)] = overlap[U(other)] // _PLAIN, 0
        for part in range(_MASKS):
            shared += _ones(masks[U(other), part] & masks[U(seeker), part])
        if 2 * shared > max(size, sizes[U(other)]):
            score = shared / (size + sizes[other] - shared)
            if score > highest or (score == highest and _compare(pool, bounds, other, best) < 0):
                best, highest = other, score
    return best, highest
