"""EASE: a ridge regression of each product on all the others."""

import numpy as np
from scipy.linalg import inv
from scipy.sparse import csr_matrix

PRODUCTS = 5000
RIDGE = 800


def scores(bought: csr_matrix) -> tuple[np.ndarray, np.ndarray]:
    """The columns of the most bought products, and every customer's score for each."""
    columns = np.argsort(-bought.getnnz(axis=0), kind="stable")[:PRODUCTS]
    matrix = bought[:, columns].toarray()
    precision = inv(
        matrix.T @ matrix + RIDGE * np.eye(len(columns), dtype=matrix.dtype), assume_a="pos"
    )
    weights = -precision / precision.diagonal()
    np.fill_diagonal(weights, 0)
    return columns, matrix @ weights
