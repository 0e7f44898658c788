"""The Python interface. The command line is a thin layer over it."""

from recsys.jobs import rating_evaluation, ratings, run, show
from recsys.session import Session


class Recommender(Session):
    """Every job, against one database.

    >>> shop = Recommender("recommendations.duckdb", settings={"lists.top": 10})
    >>> shop.run("sales.csv", "products.csv")
    >>> shop.recommendations("1042")
    """

    recommendations = show.recommendations
    habits = show.habits
    predict_ratings = ratings.predict_ratings
    recommend_from_ratings = ratings.recommend_from_ratings
    evaluate_ratings = rating_evaluation.evaluate_ratings
    run = run.run
