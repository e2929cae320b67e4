"""From counts to vectors whose dot product is a cosine."""

import numpy as np
from numba import njit
from scipy import sparse

SMOOTHING = 0.75  # makes rare contexts a little less surprising
DISCOUNT = 0.5  # taken off every count, since one meeting may be chance


def ppmi(counts: sparse.csr_array) -> sparse.csr_array:
    """Positive pointwise mutual information."""
    by_row, by_column = counts.sum(axis=1), counts.sum(axis=0) ** SMOOTHING
    expected = np.repeat(by_row / max(by_column.sum(), 1), np.diff(counts.indptr))
    expected *= by_column[counts.indices]
    weighted = counts.copy()
    weighted.data = np.log((counts.data - DISCOUNT) / expected).clip(0)
    weighted.eliminate_zeros()
    return weighted


def reduced(matrix: sparse.csr_array, dimensions: int) -> np.ndarray:
    """Rows as centred unit vectors, by a randomised SVD with the singular values' square roots.

    Orthogonalising by the small Gram matrix makes it several times as fast as scikit-learn's.
    """
    dimensions = min(dimensions, 5 + matrix.shape[0] // 10)
    basis = np.random.default_rng(0).standard_normal((matrix.shape[0], dimensions), np.float32)
    for _ in range(2):
        basis = _axes(matrix @ (matrix.T @ basis), -1)
    vectors = unit(matrix @ _axes(matrix.T @ basis, -1.5))
    if (seen := vectors.any(axis=1)).any():
        vectors[seen] -= vectors[seen].mean(axis=0)
    return unit(vectors)


def _axes(block: np.ndarray, power: float) -> np.ndarray:
    """A block's principal components, times a power of their singular values."""
    precise = block.astype(float)
    values, axes = np.linalg.eigh(precise.T @ precise)
    real = values > values.max(initial=0) * 1e-10
    return block @ (axes[:, real] * values[real] ** (power / 2)).astype(np.float32)


def unit(vectors: np.ndarray) -> np.ndarray:
    """Rows of length 1, except those that are 0 but for rounding."""
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-4)


def unit_sparse(matrix: sparse.csr_array) -> sparse.csr_array:
    lengths = np.repeat(np.sqrt(matrix.power(2).sum(axis=1)), np.diff(matrix.indptr))
    return sparse.csr_array((matrix.data / lengths, matrix.indices, matrix.indptr), matrix.shape)


def products(matrix: sparse.csr_array, rows: np.ndarray, others: np.ndarray) -> np.ndarray:
    """The dot product of each of `rows` with each row that its line of `others` names."""
    found, spread = np.zeros(others.shape, np.float32), np.zeros(matrix.shape[1], np.float32)
    _products(matrix.indptr, matrix.indices, matrix.data, rows, others, spread, found)
    return found


@njit(cache=True, nogil=True)
def _products(
    starts: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    rows: np.ndarray,
    others: np.ndarray,
    spread: np.ndarray,
    found: np.ndarray,
) -> None:
    for i in range(len(rows)):
        for at in range(starts[rows[i]], starts[rows[i] + 1]):
            spread[columns[at]] = values[at]
        for j in range(others.shape[1]):
            total = np.float32(0)
            for at in range(starts[others[i, j]], starts[others[i, j] + 1]):
                total += spread[np.uint32(columns[np.uint64(at)])] * values[np.uint64(at)]
            found[i, j] = total
        for at in range(starts[rows[i]], starts[rows[i] + 1]):
            spread[columns[at]] = 0
