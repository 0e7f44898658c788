"""Lawrence et al.'s equations 1-7 and the list rules, with dense matrices and plain loops.

It shares no code with the product. `products` needs class, subclass and eligible; ids are text.
"""

from collections import Counter
from fractions import Fraction

import numpy as np
import pandas as pd


class Dense:
    def __init__(self, sales, products, as_of, settings):
        self.settings = settings
        self.products = products.dropna(subset=["class", "subclass"]).set_index("product_id")
        self.products["shelf"] = list(
            zip(*map(self.products.get, ["class", "subclass"]), strict=True)
        )
        self.shelf_of = self.products["shelf"].to_dict()
        self.shelves = sorted(set(self.shelf_of.values()))
        age = (pd.Timestamp(as_of) - pd.to_datetime(sales["date"])).dt.days
        self.history = sales.assign(age=age, cents=(sales["amount"] * 100).round())[age > 0]
        self.bought = self.history.groupby("customer_id")["product_id"].agg(set).to_dict()
        self.rho = self._rho()

    def _rho(self):
        rho = self.products["class"].map(self.settings.lists.emphasis).fillna(1.0)
        if exponent := self.settings.lists.margin_exponent:
            rho *= (self.products["margin"] / self.products["margin"].mean()) ** exponent
        return rho[self.products["eligible"]].to_dict()

    def spend(self, days):
        window = self.history[self.history["age"] <= days]
        net = window.groupby(["customer_id", "product_id"], as_index=False)["cents"].sum()
        return net[net["cents"] > 0].join(self.products[["class", "shelf"]], "product_id", "inner")

    def matrix(self, days, level):
        """Equation 1: customers by classes or shelves."""
        spend = self.spend(days)
        names = self.shelves if level == "shelf" else sorted(set(self.products["class"]))
        customers, rows = np.unique(spend["customer_id"], return_inverse=True)
        column_of = {name: column for column, name in enumerate(names)}
        matrix = np.zeros((len(customers), len(names)))
        np.add.at(matrix, (rows, [column_of[name] for name in spend[level]]), spend["cents"])
        return list(customers), names, matrix

    def customer_vectors(self, level="shelf"):
        """Equations 2 and 3."""
        customers, names, spend = self.matrix(self.settings.profile.days, level)
        vectors = spend / spend.sum(axis=1, keepdims=True)
        if self.settings.affinity.profile == "normalised":
            means = vectors.mean(axis=0)
            vectors = vectors / np.where(means > 0, means, 1)
        return customers, names, vectors

    def rules(self, level):
        """{(body, head): (support, confidence, lift)}, for a sample that holds everyone."""
        rules = self.settings.rules
        _, names, spend = self.matrix(rules.days, level)
        totals = spend.sum(axis=1)
        buys = (spend[totals * len(totals) > totals.sum()] > 0).astype(float)
        both, size = (buys.T @ buys).astype(int), len(buys)
        least = [
            Fraction(str(x)) for x in (rules.min_support, rules.min_confidence, rules.min_lift)
        ]
        passing = []
        for a, b in np.argwhere(both >= max(1, rules.min_support * size - 1)):
            support = Fraction(int(both[a, b]), size)
            confidence = Fraction(int(both[a, b]), int(both[a, a]))
            lift = confidence / Fraction(int(both[b, b]), size)
            if a != b and support >= least[0] and confidence >= least[1] and lift >= least[2]:
                passing.append((-lift, -support, names[a], names[b], confidence))
        return {
            (body, head): (float(-support), float(confidence), float(-lift))
            for lift, support, body, head, confidence in sorted(passing)[: rules.max_rules]
        }

    def product_vectors(self):
        """Equation 6: a row for each product's shelf."""
        weights = self.settings.affinity
        classes = np.array([name for name, _ in self.shelves])
        step = 1 if weights.rule_direction == "forward" else -1
        class_rule, shelf_rule = np.zeros((2, len(classes), len(classes)), bool)
        for bought, offered in (rule[::step] for rule in self.rules("class")):
            class_rule[np.ix_(classes == offered, classes == bought)] = True
        for bought, offered in (rule[::step] for rule in self.rules("shelf")):
            shelf_rule[self.shelves.index(offered), self.shelves.index(bought)] = True
        return np.maximum.reduce(
            [
                weights.own_subclass * np.eye(len(classes)),
                weights.associated_subclass * shelf_rule,
                weights.same_class * (classes[:, None] == classes),
                weights.associated_class * class_rule,
            ]
        )

    def cosines(self):
        """Equation 7 without rho: {customer: a cosine for each shelf}."""
        customers, _, people = self.customer_vectors()
        goods = self.product_vectors()
        lengths = np.outer(np.linalg.norm(people, axis=1), np.linalg.norm(goods, axis=1))
        return dict(zip(customers, people @ goods.T / lengths, strict=True))

    def candidates(self, members):
        """A segment's candidates, the most popular first."""
        recent = self.spend(self.settings.candidates.days)
        buyers = Counter(recent["product_id"][recent["customer_id"].isin(members)])
        taken, chosen = Counter(), []
        for product in sorted(buyers.keys() & self.rho.keys(), key=lambda p: (-buyers[p], p)):
            taken[self.shelf_of[product]] += 1
            if taken[self.shelf_of[product]] <= self.settings.candidates.per_subclass:
                chosen.append(product)
        return chosen

    def best_sellers(self):
        """(product, score), the best first."""
        recent = self.spend(self.settings.candidates.days)
        active, buyers = recent["customer_id"].nunique(), Counter(recent["product_id"])
        scores = {p: n / active * self.rho[p] for p, n in buyers.items() if p in self.rho}
        return sorted(scores.items(), key=lambda item: (-round(item[1], 9), item[0]))

    def greedy(self, customer, offers, start=()):
        """Continues the list `start` with (product, score) offers, in their order."""
        caps, chosen = self.settings.lists, dict(start)
        shelves = Counter(self.shelf_of[product] for product in chosen)
        classes = Counter(shelf[0] for shelf in shelves.elements())
        for product, score in offers:
            if len(chosen) == caps.top:
                break
            shelf = self.shelf_of[product]
            full = shelves[shelf] >= caps.per_subclass or classes[shelf[0]] >= caps.per_class
            if not (full or product in chosen or product in self.bought[customer]):
                chosen[product] = score
                shelves[shelf] += 1
                classes[shelf[0]] += 1
        return list(chosen.items())


def check_affinity(dense, lists, segment_of):
    """Asserts that `lists` is what the formula gives. Returns the largest error in a score."""
    segments = pd.Series(segment_of).groupby(segment_of).groups
    candidates = {segment: dense.candidates(members) for segment, members in segments.items()}
    column_of = {shelf: column for column, shelf in enumerate(dense.shelves)}
    by_customer = dict(list(lists[lists["source"] == "affinity"].groupby("customer_id")))
    cosines, worst = dense.cosines(), 0.0
    assert cosines.keys() == segment_of.keys() >= by_customer.keys()
    for customer, cosine in cosines.items():
        products = candidates[segment_of[customer]]
        columns = [column_of[dense.shelf_of[product]] for product in products]
        values = (cosine[columns] * [dense.rho[product] for product in products]).round(9)
        scores = {product: value for product, value in zip(products, values, strict=True) if value}
        expected = dense.greedy(customer, sorted(scores.items(), key=lambda item: -item[1]))
        rows = by_customer.get(customer, lists[:0]).sort_values("rank")
        assert len(rows) == len(expected), customer
        # Tied products may differ, so: each row has its own score, and each rank the right one.
        for wanted in ([scores[p] for p in rows["product_id"]], [score for _, score in expected]):
            worst = max(worst, np.abs(rows["score"].to_numpy() - wanted).max(initial=0))
        assert worst < 1e-6, customer
    return worst


def check_list_rules(dense, lists, method):
    """Asserts the rules that every method's lists obey."""
    assert lists["score"].map(np.isfinite).all() and lists["reason"].str.len().gt(0).all()
    by_customer = dict(list(lists.groupby("customer_id")))
    assert by_customer.keys() <= dense.bought.keys()
    best_sellers = dense.best_sellers()
    for customer in dense.bought:
        rows = by_customer.get(customer, lists[:0]).sort_values("rank")
        listed = list(zip(rows["product_id"], rows["score"], strict=True))
        own = listed[: (rows["source"] == method).sum()]
        assert list(rows["rank"]) == list(range(1, len(rows) + 1))
        assert list(rows["source"]) == [method] * len(own) + ["popular"] * (len(rows) - len(own))
        assert all(product in dense.rho for product, _ in listed), "ineligible"
        assert dense.greedy(customer, listed) == listed, "bought, repeated or over a cap"
        assert own == sorted(own, key=lambda item: (-item[1], item[0]))
        completed = dense.greedy(customer, best_sellers, start=own if method != "popular" else ())
        assert [product for product, _ in completed] == list(rows["product_id"]), customer
        assert np.allclose([score for _, score in completed], rows["score"], rtol=0, atol=1e-8)
