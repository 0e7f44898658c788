"""Collaborative filtering on ratings."""

from recsys.settings.base import Section


class RatingSettings(Section):
    pass
