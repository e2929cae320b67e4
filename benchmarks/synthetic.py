"""Synthetic text with a vocabulary that keeps growing, and with planted categories.

Sentences follow a few templates of function words and content words. Content words have Zipf's
distribution with a steeper tail, so the vocabulary grows as about N^0.55, as Heaps's law has it for
real text. In one coordination in five, both words come from one planted category.
"""

from pathlib import Path

import numpy as np
from numba import njit

# Word r, counted from 0, is its rank among the content words of its part of speech.
NOUN, VERB, ADJECTIVE, DETERMINER, PREPOSITION, ADVERB, AND, OF, COMMA, PAIR = range(10)
SHAPES = [
    "DNVDN",
    "DANVPDN",
    "DNoDNVR",
    "DNVP=",
    "PDAN,DNVDAN",
    "D=VPDNoN",
    "DNRVDNaVPDN",
    "DNoANV=PDN",
]
TEMPLATES = np.array([[*map("NVADPRao,=".index, s), *[-1] * (12 - len(s))] for s in SHAPES])
CATEGORIES, MEMBERS, FIRST_PLANTED = 1000, 6, 300
KNEE, TAIL_SHARE, TAIL_POWER = 4000, 0.1, 1.25
CLOSED = np.array([0, 0, 0, 12, 24, 40, 1, 1])  # how many words a closed class has
CONSONANTS, VOWELS = (np.frombuffer(s, np.uint8) for s in (b"bcdfghjklmnprstvwxyz", b"aeiou"))


@njit(cache=True, nogil=True)
def _spell(out: np.ndarray, at: int, kind: int, rank: int) -> int:
    """Write a word and a space. Its syllables are the digits of a number."""
    number = rank * 8 + kind
    while True:
        out[at], out[at + 1] = CONSONANTS[number % 20], VOWELS[number // 20 % 5]
        at, number = at + 2, number // 100
        if not number:
            out[at] = 32
            return at + 1


@njit(cache=True, nogil=True)
def _rank(kind: int) -> int:
    draw = np.random.random()
    if CLOSED[kind]:
        return int((CLOSED[kind] + 1.0) ** draw) - 1
    if draw < TAIL_SHARE:
        return int(KNEE * (draw / TAIL_SHARE + 1e-12) ** -TAIL_POWER)
    return int(10 * (KNEE / 10 + 1) ** ((draw - TAIL_SHARE) / (1 - TAIL_SHARE))) - 10


@njit(cache=True, nogil=True)
def _planted_rank(category: int, member: int) -> int:
    return FIRST_PLANTED + category * MEMBERS + member


@njit(cache=True, nogil=True)
def _text(n_words: int, seed: int) -> np.ndarray:
    np.random.seed(seed)
    out, at, count = np.empty(n_words * 12 + 1000, np.uint8), 0, 0
    while count < n_words:
        for kind in TEMPLATES[np.random.randint(len(TEMPLATES))]:
            if kind == PAIR:
                x, y = _rank(NOUN), _rank(NOUN)
                if np.random.random() < 0.2:  # the first category is 100 times the last
                    category = int(10 * (CATEGORIES / 10 + 1) ** np.random.random()) - 10
                    x = _planted_rank(category, np.random.randint(MEMBERS))
                    y = _planted_rank(category, np.random.randint(MEMBERS))
                at = _spell(out, _spell(out, _spell(out, at, NOUN, x), AND, 0), NOUN, y)
                count += 3
            elif kind == COMMA:
                out[at - 1], out[at], at = 44, 32, at + 1
            elif kind >= 0:
                at, count = _spell(out, at, kind, _rank(kind)), count + 1
        out[at - 1], out[at], at = 46, 10, at + 1
    return out[:at]


def write(path: Path, n_words: int) -> None:
    """One file of about `n_words` words, the same each time."""
    with path.open("wb") as file:
        for seed, start in enumerate(range(0, n_words, 10**7)):
            file.write(_text(min(10**7, n_words - start), seed).data)


def planted() -> list[set[str]]:
    out = np.empty(30, np.uint8)

    def word(category: int, member: int) -> str:
        return out[: _spell(out, 0, NOUN, _planted_rank(category, member)) - 1].tobytes().decode()

    return [{word(c, member) for member in range(MEMBERS)} for c in range(CATEGORIES)]


def share_found(groups: list[list[str]]) -> float:
    """The share of planted categories that would merge with one of `groups`."""
    home = {word: number for number, words in enumerate(planted()) for word in words}
    found = set()
    for words in groups:
        if homes := [home[word] for word in words if word in home]:
            counts = np.bincount(homes)
            if 2 * counts.max() > max(len(words), MEMBERS):
                found.add(counts.argmax())
    return len(found) / CATEGORIES
