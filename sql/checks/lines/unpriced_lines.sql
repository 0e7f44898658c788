-- Lines whose amount is blank.
-- Grain: at most one row.
{{ config(stops=false, message='Lines with no amount, which count as bought but not as spend: {lines:,}.') }}
select cast(sum(days.lines - days.priced) as bigint) as lines
from {{ ref('sales_days') }} as days
having sum(days.lines - days.priced) > 0
