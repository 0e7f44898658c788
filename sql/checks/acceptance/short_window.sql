-- Sales that begin after the window does, or end before it, by more than their usual gap.
-- Grain: at most one row.
{{ config(applies='date' in columns, stops=false, message="
    The sales cover only {covered} of the {days} days from {first_day} to {end}, so these figures
    are for part of the window.
") }}
select
    spans.covered,
    spans.days
from (
    select
        date_diff('day', greatest(period.first_date, {{ first_day | literal }}), {{ last_day | literal }}) + 1 as covered,
        {{ (as_of - first_day).days }} as days,
        period.usual_gap
    from {{ ref('sales_period') }} as period
) as spans
where spans.days - spans.covered > 2 * (spans.usual_gap - 1)
