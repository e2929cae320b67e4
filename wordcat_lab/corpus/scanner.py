"""The built-in tokeniser's inner loop, over UTF-8 bytes. `tokens.py` states its rules."""

import unicodedata
from functools import cache

import numpy as np
from numba import njit

FINAL_MARKS = ".!?…。！？।؟॥۔։።｡"
JOINERS = "'’‘-‐‑_·׳״"
INVISIBLE = (
    "\u00ad\u2060\ufeff\u200e\u200f\u061c\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
)
LINE_ENDS = "\n\r\v\f\x85\u2028"

LETTER, DIGIT, COMBINING, HIDDEN, SPACE, LINE, PARAGRAPH, MARK, FINAL, CLOSER = range(10)
JOINS = 16  # a flag beside the class
_BY_CATEGORY = {"L": LETTER, "N": DIGIT, "M": COMBINING, "Z": SPACE}
_LAST_LETTER = 0x33480  # Unicode has no letter above this
_DOT, _COMMA, _HYPHEN, _CR, _LF = b".,-\r\n"


@cache
def character_classes() -> np.ndarray:
    """The class of every code point."""
    categories = np.array([*map(unicodedata.category, map(chr, range(_LAST_LETTER)))], dtype="U2")
    classes = np.full(0x110000, MARK, np.uint8)
    named, major = classes[:_LAST_LETTER], categories.astype("U1")
    for letter, kind in _BY_CATEGORY.items():
        named[major == letter] = kind
    named[categories == "Cc"] = SPACE
    named[(categories == "Pe") | (categories == "Pf")] = CLOSER
    classes[0xE0100:0xE01F0] = COMBINING  # variation selectors
    for characters, kind in [
        ("\"'", CLOSER),
        ("\u200c\u200d", COMBINING),  # they shape Persian and Indic words
        ("\u200b_", SPACE),
        (INVISIBLE, HIDDEN),
        (LINE_ENDS, LINE),
        ("\u2029", PARAGRAPH),
        (FINAL_MARKS, FINAL),
    ]:
        classes[[*map(ord, characters)]] = kind
    classes[[*map(ord, JOINERS)]] |= JOINS
    return classes


@njit(cache=True, nogil=True, inline="always")
def _peek(text: np.ndarray, at: int, classes: np.ndarray) -> tuple[int, int]:
    """The class of the character at a byte, and the byte after that character."""
    first = np.int64(text[at])
    if first < 0x80:
        return classes[first], at + 1
    width = 2 if first < 0xE0 else 3 if first < 0xF0 else 4
    point = first & (0x7F >> width)
    for i in range(1, width):
        point = point << 6 | (text[at + i] & 0x3F)
    return classes[point], at + width


@njit(cache=True, nogil=True, inline="always")
def _word_end(text: np.ndarray, at: int, classes: np.ndarray) -> int:
    while True:
        kind, after = _peek(text, at, classes)
        if kind > HIDDEN:
            if kind & JOINS:
                if _peek(text, after, classes)[0] > DIGIT:
                    return at
            elif not (
                (text[at] == _DOT or text[at] == _COMMA)
                and 48 <= text[at - 1] <= 57
                and 48 <= text[after] <= 57
            ):
                return at
        at = after


@njit(cache=True, nogil=True)
def scan(
    text: np.ndarray, ends: np.ndarray, classes: np.ndarray, lines_to_end: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Cut documents into tokens, with an empty token after each sentence.

    Each document must finish with two line feeds, at `ends`. `lines_to_end` line ends in a row
    end a sentence. Returns the tokens' bytes, their offsets, and the tokens up to each end.
    """
    spelt = np.empty(len(text), np.uint8)
    offsets = np.empty(2 * len(text) + 1, np.int32)
    document_ends = np.empty(len(ends), np.int64)
    offsets[0] = 0
    at = size = count = 0
    for document in range(len(ends)):
        lines, is_open, is_ending = 0, False, False
        while at < ends[document]:
            kind, after = _peek(text, at, classes)
            kind &= JOINS - 1
            if COMBINING <= kind <= HIDDEN:
                at = after
                continue
            if kind == PARAGRAPH:
                lines = 2
            elif kind == LINE and not (text[at] == _CR and text[after] == _LF):
                lines += 1
            if is_open and (lines >= lines_to_end or (is_ending and kind < FINAL)):
                count += 1
                offsets[count] = size
                is_open = is_ending = False
            if kind <= DIGIT:
                after = _word_end(text, after, classes)
            elif kind >= MARK:
                while text[after] == text[at] and (text[at] == _DOT or text[at] == _HYPHEN):
                    after += 1
                while _peek(text, after, classes)[0] == COMBINING:
                    after = _peek(text, after, classes)[1]
                is_ending |= kind == FINAL
            else:
                at = after
                continue
            for i in range(after - at):
                spelt[np.uint64(size + i)] = text[np.uint64(at + i)]
            size += after - at
            count += 1
            offsets[count] = size
            at, lines, is_open = after, 0, True
        document_ends[document] = count
    return spelt[:size], offsets[: count + 1], document_ends
