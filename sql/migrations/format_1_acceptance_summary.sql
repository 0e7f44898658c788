-- The summary of an acceptance of format 1, which had no `revenue_share` and no `caveat`.
-- Grain: one row.
{{ config(view=true) }}
select
    summary.*,
    summary.accepted_revenue / nullif(summary.revenue, 0) as revenue_share,
    'An earlier recsys judged this without checking the sales. Run `recsys acceptance` again.' as caveat
from {{ stored }} as summary
