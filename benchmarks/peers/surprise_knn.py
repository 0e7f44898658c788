"""Surprise's neighbourhood methods: read, fit, predict the pairs, write.

Usage: python -m benchmarks.peers.surprise_knn pearson|best RATINGS PAIRS OUT
"""

import csv
import sys
from pathlib import Path

from surprise import Dataset, KNNBaseline, KNNWithMeans, Reader


def main(kind: str, ratings: str, pairs: str, out: str) -> None:
    reader = Reader(sep=",", skip_lines=1, rating_scale=(1, 5))
    known = Dataset.load_from_file(ratings, reader).build_full_trainset()
    if kind == "pearson":
        model = KNNWithMeans(k=known.n_users, sim_options={"name": "pearson"}, verbose=False)
    else:
        options = {"name": "pearson_baseline", "user_based": False}
        model = KNNBaseline(sim_options=options, verbose=False)
    model.fit(known)
    with Path(pairs).open() as asked, Path(out).open("w") as answers:
        writer = csv.writer(answers)
        writer.writerow(["customer_id", "product_id", "prediction"])
        for row in csv.DictReader(asked):
            pair = row["customer_id"], row["product_id"]
            writer.writerow([*pair, model.predict(*pair).est])


if __name__ == "__main__":
    main(*sys.argv[1:])
