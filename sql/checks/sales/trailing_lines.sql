-- The trickle of lines after the day on which the sales' volume ends.
-- Grain: at most one row.
{{ config(applies='date' in columns and not is_dated, stops=false, message="
    The sales end on {last_date}. Only {lines:,} more lines follow, up to {latest}, and they are left
    out. To use them, set --as-of.
") }}
select
    cast(sum(days.lines) as bigint) as lines,
    max(days.date) as latest
from {{ ref('sales_days') }} as days
where days.date > {{ last_date | literal }}
having count(*) > 0
