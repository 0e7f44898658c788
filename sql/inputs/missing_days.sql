-- The runs of days that lack their sales: longer than a closure and than the shop's usual rhythm,
-- and with more lines missing than chance could take. A few stray lines do not fill such a day, nor
-- does a gap open after a few early ones.
-- Grain: run of days.
with usual as (
    select median(cast(days.sales as double)) as lines from {{ ref('sales_days') }} as days
),

selling as (
    select
        days.date,
        usual.lines,
        sum(days.sales) over (order by days.date) - days.sales as lines_before,
        lag(days.date) over (order by days.date) as previous
    from {{ ref('sales_days') }} as days
    cross join usual
    where days.date between {{ first_date | literal }} and {{ last_date | literal }} and days.sales > usual.lines / 10
),

gaps as (
    select
        selling.previous + 1 as missing_from,
        selling.date - 1 as missing_to,
        date_diff('day', selling.previous, selling.date) - 1 as days,
        selling.lines,
        selling.lines_before
    from selling
)

select
    gaps.missing_from,
    gaps.missing_to,
    gaps.days
from gaps
cross join {{ ref('sales_period') }} as period
where
    gaps.days > {{ settings.input.closed_days }}
    and gaps.days + 1 >= 2 * period.usual_gap
    and least(gaps.lines * gaps.days / period.usual_gap, gaps.lines_before) >= 20
