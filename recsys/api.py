"""The Python interface. The command line is a thin layer over it."""

from recsys.jobs.acceptance import acceptance
from recsys.jobs.evaluate import evaluate
from recsys.jobs.explain import explain
from recsys.jobs.forget import forget
from recsys.jobs.init import init
from recsys.jobs.rating_evaluation import evaluate_ratings
from recsys.jobs.ratings import predict_ratings, recommend_from_ratings
from recsys.jobs.related import related
from recsys.jobs.report import report
from recsys.jobs.rules import rules
from recsys.jobs.run import run
from recsys.jobs.segments import members, segments
from recsys.jobs.show import habits, recommendations
from recsys.jobs.sql import sql
from recsys.session import Session


class Recommender(Session):
    """Every job, against one database.

    >>> shop = Recommender("recommendations.duckdb", settings={"lists.top": 10})
    >>> shop.run("sales.csv", "products.csv")
    >>> shop.recommendations("1042")
    """

    init = init
    run = run
    evaluate = evaluate
    acceptance = acceptance
    forget = forget

    recommendations = recommendations
    habits = habits
    explain = explain
    related = related
    rules = rules
    segments = segments
    segment_members = members
    sql = sql
    report = report

    predict_ratings = predict_ratings
    recommend_from_ratings = recommend_from_ratings
    evaluate_ratings = evaluate_ratings
