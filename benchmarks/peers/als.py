"""implicit's ALS: read, fit, the top 20 unbought products for everyone, write.

Usage: python -m benchmarks.peers.als TRANSACTIONS OUT
"""

import sys

import numpy as np
import pandas as pd
from implicit.als import AlternatingLeastSquares
from scipy.sparse import csr_matrix
from threadpoolctl import threadpool_limits

TOP = 20


def fit(bought: csr_matrix) -> AlternatingLeastSquares:
    # implicit runs its own threads and asks for a single BLAS thread.
    threadpool_limits(1, "blas")
    model = AlternatingLeastSquares(
        factors=16, regularization=10, alpha=2, iterations=15, random_state=0
    )
    model.fit(bought, show_progress=False)
    return model


def main(transactions: str, out: str) -> None:
    lines = pd.read_parquet(transactions, columns=["customer_id", "product_id"])
    rows, customers = pd.factorize(lines["customer_id"])
    columns, products = pd.factorize(lines["product_id"])
    bought = csr_matrix((np.ones(len(lines), np.float32), (rows, columns)))
    bought.data[:] = 1
    chosen, scores = fit(bought).recommend(np.arange(len(customers)), bought, N=TOP)
    pd.DataFrame(
        {
            "customer_id": np.repeat(customers, TOP),
            "rank": np.tile(np.arange(1, TOP + 1), len(customers)),
            "product_id": products[chosen.ravel()],
            "score": scores.ravel(),
        }
    ).to_parquet(out)


if __name__ == "__main__":
    main(*sys.argv[1:])
