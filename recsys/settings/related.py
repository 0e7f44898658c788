"""What `recsys related` counts."""

from recsys.settings.base import Count, Section


class RelatedSettings(Section):
    max_customers: Count = 3000
    """The size of the sample of customers whose baskets a run keeps for `recsys related`."""
