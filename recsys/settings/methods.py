"""The choice of method, and the settings of those that go past the papers."""

from typing import Literal

from recsys.settings.base import Section

Method = Literal["affinity", "popular"]
DEFAULT_METHOD: Method = "affinity"


class BlendSettings(Section):
    pass


class UsualsSettings(Section):
    pass


class EvaluationSettings(Section):
    pass
