"""Word counts and hashes of documents, for finding duplicates without keeping their text."""

import numpy as np
from numba import njit

BASE = 0x100000001B3
MODULUS = 2**64


@njit(cache=True, nogil=True)
def digest_documents(
    ids: np.ndarray, ends: np.ndarray, is_word: np.ndarray, spelt: np.ndarray, offsets: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each document's number of words, and a polynomial hash of its tokens' spellings."""
    type_hashes = np.zeros(len(is_word), np.uint64)
    for i in range(len(is_word)):
        value = np.uint64(1)
        for byte in spelt[offsets[i] : offsets[i + 1]]:
            value = (value ^ np.uint64(byte)) * np.uint64(0x9E3779B97F4A7C15)
            value ^= value >> np.uint64(29)
        type_hashes[i] = value
    words, hashes = np.zeros(len(ends), np.int64), np.zeros(len(ends), np.uint64)
    for document in range(len(ends)):
        count, value = 0, np.uint64(0)
        for token in ids[ends[document - 1] if document else 0 : ends[document]]:
            count += is_word[token]
            value = np.uint64(value * np.uint64(BASE) + type_hashes[token])
        words[document], hashes[document] = count, value
    return words, hashes


def continued(first: int, second: int, second_length: int) -> int:
    """The hash of two pieces end to end, so that it does not matter where a file was cut."""
    return (first * pow(BASE, second_length, MODULUS) + second) % MODULUS
