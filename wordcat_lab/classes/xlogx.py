"""n log n, the term that every likelihood here is a sum of."""

import math

import numpy as np
from numba import njit

ROOT_HALF = 0x3FE6A09E667F3BCD  # the bits of √½
LOG_2 = math.log(2)


@njit(cache=True, nogil=True, error_model="numpy", forceinline=True)
def log(x: float) -> float:
    """The natural logarithm to 13 digits, and finite at 0.

    Unlike a call to the C library, a loop over this runs on the processor's vector units.
    """
    bits = np.float64(x).view(np.int64)
    exponent = (bits - ROOT_HALF) >> 52
    mantissa = np.int64(bits - (exponent << 52)).view(np.float64)  # from √½ to √2
    z = (mantissa - 1) / (mantissa + 1)
    s = z * z
    tail = 2 / 9 + s * (2 / 11 + s * (2 / 13 + s * (2 / 15)))
    return np.int32(exponent) * LOG_2 + z * (2 + s * (2 / 3 + s * (2 / 5 + s * (2 / 7 + s * tail))))


@njit(cache=True, nogil=True, error_model="numpy", forceinline=True)
def xlogx(n: float) -> float:
    return n * log(n)
