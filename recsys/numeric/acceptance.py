"""Student's intervals on a campaign's differences, which SQL has no function for."""

import numpy as np
import pyarrow as pa

from recsys.numeric.arrays import column
from recsys.steps import python_step

CONFIDENCE = 0.95


@python_step()
def acceptance_scores(score_differences: pa.Table) -> pa.Table:
    """Adds the 95% interval on the difference between accepted and offered scores."""
    return _with_interval(score_differences, "difference")


@python_step()
def acceptance_uplift(group_differences: pa.Table) -> pa.Table:
    """Adds the 95% interval on each difference from the control group."""
    return _with_interval(group_differences, "uplift")


def _with_interval(rows: pa.Table, estimate: str) -> pa.Table:
    """Replaces `error` and `freedom` by `low` and `high`, which are null if either is lacking."""
    from scipy.special import stdtrit

    margin = stdtrit(column(rows, "freedom"), (1 + CONFIDENCE) / 2) * column(rows, "error")
    for name, sign in [("low", -1), ("high", 1)]:
        bound = column(rows, estimate) + sign * margin
        rows = rows.append_column(name, pa.array(bound, mask=~np.isfinite(bound)))
    return rows.drop_columns(["error", "freedom"])
