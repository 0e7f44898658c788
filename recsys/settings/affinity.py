"""The parts of Lawrence et al. (2001): profiles, rules, segments, candidates and the match."""

from typing import Literal

from pydantic import Field

from recsys.settings.base import Count, Days, Fraction, Section, Weight


class ProfileSettings(Section):
    days: Days = 91
    """The days of spending that make a customer's profile."""


class LevelThresholds(Section):
    min_support: Fraction | None = None
    """Replaces `rules.min_support` at this level."""
    min_confidence: Fraction | None = None
    """Replaces `rules.min_confidence` at this level."""
    min_lift: Weight | None = None
    """Replaces `rules.min_lift` at this level."""


class RuleSettings(Section):
    days: Days = 56
    """The days of spending that rules are mined from."""
    max_customers: Count = 8000
    """The size of the sample of above-average spenders that rules are mined from."""
    min_support: Fraction = 0.02
    """The least share of those customers who buy both sides of a rule."""
    min_confidence: Fraction = 0.3
    """The least share of the body's buyers who buy the head."""
    min_lift: Weight = 2
    """The least ratio of the confidence to the head's share of all customers."""
    max_rules: int = Field(100, ge=0, le=100_000)
    """The most rules kept at each level, by lift."""
    class_level: LevelThresholds = Field(default_factory=LevelThresholds, alias="class")
    subclass_level: LevelThresholds = Field(default_factory=LevelThresholds, alias="subclass")

    def threshold(self, level: str, name: str) -> float:
        own = getattr(getattr(self, f"{level}_level"), name)
        return float(getattr(self, name) if own is None else own)


class SegmentSettings(Section):
    method: Literal["som", "kmeans", "bisecting", "condorcet", "none"] = "som"
    """How customers are clustered."""
    rows: int = Field(3, ge=1, le=20)
    """The height of the map."""
    columns: int = Field(3, ge=1, le=20)
    """The width of the map."""
    count: int | None = Field(None, ge=1, le=400)
    """The number of segments for methods other than `som`. By default, rows × columns."""
    sample: int = Field(5000, ge=1, le=100_000)
    """The most customers that segments are fitted on. Everyone is then assigned."""
    max_classes: int = Field(500, ge=1, le=2000)
    """Segments are fitted over this many of the largest classes."""
    clip: float = Field(5, gt=0, le=100)
    """The most that a customer's interest in one class can count."""
    similarity: Fraction = 0.5
    """For `condorcet`: customers go together if they agree on more than this share of classes."""


class CandidateSettings(Section):
    days: Days = 28
    """The days over which buyers are counted, for candidates and for `popular`."""
    per_subclass: int = Field(5, ge=1, le=30)
    """The best-sellers of each segment and subclass that `affinity` chooses from."""
    new_days: int = Field(30, ge=0, le=30_000)
    """A product counts as new for this many days after its `introduced` date."""


class AffinitySettings(Section):
    profile: Literal["normalised", "fractional"] = "normalised"
    """`normalised` is eq. 3; `fractional` stops at eq. 2."""
    own_subclass: float = Field(1.0, gt=0, le=1000)
    """The product vector's weight for the product's subclass."""
    associated_subclass: Weight = 1.0
    """Its weight for a subclass that a rule links to the product's."""
    same_class: Weight = 0.5
    """Its weight for the other subclasses of the product's class."""
    associated_class: Weight = 0.25
    """Its weight for the subclasses of a class that a rule links to the product's."""
    rule_direction: Literal["forward", "reverse"] = "forward"
    """For A ⇒ B, `forward` offers B to buyers of A; `reverse` is eq. 6 to the letter."""
    pick: Literal["random", "popular"] = "random"
    """Chooses among a subclass's best-scoring candidates: a seeded draw, or the best-seller."""
