-- Sales that begin after the window does or end before it, by more than their usual gap, or that are
-- so patchy that they have under half of its days.
-- Grain: at most one row.
{{ config(applies='date' in columns, stops=false, message="
    The sales cover only {covered} of the {days} days from {first_day} to {end}, so these figures
    are for part of the window.
") }}
with selling as (
    select
        count(*) as days,
        coalesce(date_diff('day', min(days.date), max(days.date)) + 1, 0) as span
    from {{ ref('sales_days') }} as days
    where days.sales > 0 and days.date between {{ first_day | literal }} and {{ last_day | literal }}
),

coverage as (
    select
        case when selling.days * period.usual_gap * 2 < selling.span then selling.days else selling.span end as covered,
        {{ (as_of - first_day).days }} as days,
        -- A window may begin or end on days when the shop is closed.
        case
            when period.first_date <= {{ first_day | literal }} and period.last_date >= {{ as_of | literal }} - 1
                then {{ settings.input.closed_days }}
            else 0
        end + 2 * (period.usual_gap - 1) as slack
    from {{ ref('sales_period') }} as period
    cross join selling
)

select
    coverage.covered,
    coverage.days
from coverage
where coverage.days - coverage.covered > coverage.slack
