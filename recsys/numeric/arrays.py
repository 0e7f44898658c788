"""Between Arrow tables and numpy arrays."""

from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray


def column(table: pa.Table, name: str) -> NDArray[Any]:
    values: NDArray[Any] = table[name].to_numpy()
    return values


def starts_run(sorted_values: NDArray[Any]) -> NDArray[np.bool_]:
    """True at the first of each run of equal values."""
    starts = np.ones(len(sorted_values), bool)
    np.not_equal(sorted_values[1:], sorted_values[:-1], out=starts[1:])
    return starts


def dense(
    rows: NDArray[Any], columns: NDArray[Any], values: NDArray[Any], /, width: int
) -> NDArray[np.float64]:
    """The matrix with these cells, and zeros elsewhere."""
    matrix = np.zeros((rows.max(initial=-1) + 1, width))
    matrix[rows, columns] = values
    return matrix
