-- Sales that end so long before the as-of date that the recent windows would be mostly empty.
-- Grain: at most one row.
{% set window = settings.candidates.days %}
{{ config(applies='date' in columns and is_dated and method != 'usuals', message="
    The sales end on {last_date}, so nothing sold in the {days} days before --as-of {as_of}. That is
    over half of candidates.days. Use newer sales, or leave --as-of out.
") }}
select
    ending.last_date,
    ending.days,
    {{ as_of | literal }} as as_of
from (
    select
        period.last_date,
        period.usual_gap,
        date_diff('day', period.last_date, {{ as_of | literal }}) - 1 as days
    from {{ ref('sales_period', before=as_of) }} as period
) as ending
where ending.days >= {{ window }} or ending.days > greatest({{ window }} / 2, ending.usual_gap)
