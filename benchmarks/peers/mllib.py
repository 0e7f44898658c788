"""Spark MLlib's ALS: read, fit, the top 20 for everyone, write.

Usage: python -m benchmarks.peers.mllib TRANSACTIONS OUT
"""

import sys

from pyspark.ml.recommendation import ALS
from pyspark.sql import SparkSession

TOP = 20


def main(transactions: str, out: str) -> None:
    spark = SparkSession.builder.appName("als").getOrCreate()
    bought = (
        spark.read.parquet(transactions)
        .selectExpr("int(customer_id)", "int(product_id)", "float(1) as rating")
        .distinct()
    )
    als = ALS(
        rank=16,
        maxIter=15,
        regParam=0.1,
        alpha=2,
        implicitPrefs=True,
        userCol="customer_id",
        itemCol="product_id",
        seed=0,
    )
    lists = als.fit(bought).recommendForAllUsers(TOP)
    lists.selectExpr("customer_id", "inline(recommendations)").write.parquet(out, mode="overwrite")


if __name__ == "__main__":
    main(*sys.argv[1:])
