"""The choice of method, and the settings of those that go past the papers."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from recsys.settings.base import Days, Fraction, Section, _listed

Method = Literal["blend", "affinity", "popular", "usuals"]
DEFAULT_METHOD: Method = "blend"

OptionalSignal = Literal[
    "trial_trend", "older_trials", "repeat_sales", "week_trend", "month_trend", "lasting_trend",
    "idle", "arrival", "steadiness", "class_trend", "season",
    "reach", "loyalty", "staple", "taste", "leaning", "shelf_share", "shelf_known",
]  # fmt: skip


class BlendSettings(Section):
    discovery: Fraction = 0
    """From 0 to 1: trades hits for variety, by leaning from best-sellers toward `affinity`."""
    days: Days = 365
    """A customer with no spend in this many days gets `popular`."""
    factors: int = Field(48, ge=1, le=200)
    """The number of taste factors."""
    candidates: int | None = Field(None, ge=1, le=10_000)
    """The products scored for a customer. By default 600, falling to 100 for 15,000 customers."""
    without: Annotated[tuple[OptionalSignal, ...], BeforeValidator(_listed)] = ()
    """Signals to leave out, by their names in `blend_weights` and `demand_weights`."""


class UsualsSettings(Section):
    half_life: Days = 90
    """A purchase this many days old counts half."""


class EvaluationSettings(Section):
    days: Days = 28
    """Lists are judged by what is bought in this many days from their date."""
    top: int = Field(10, ge=1, le=1000)
    """The length of the lists that are judged (`--top`)."""
