-- The days on which the sales really begin and end, and the usual gap between days with sales.
-- A few lines far from the rest are strays, and `strays_from` is the first such day at the end.
-- Nor do the sales go on in a trickle, as of pre-orders: they end where their daily volume does.
-- With `before`, only the days before that one count.
-- Grain: one row.
with days as (
    select
        days.date,
        days.lines,
        date_diff('day', lag(days.date) over (order by days.date), days.date) as gap,
        sum(days.lines) over (order by days.date) - days.lines as lines_before,
        sum(days.lines) over () as all_lines
    from {{ ref('sales_days') }} as days
    where days.date {{ '< ' ~ before | literal if before is defined else 'is not null' }}
),

usual as (
    select coalesce(median(cast(days.gap as double)), 1) as gap from days
),

-- A break is a gap that leaves nothing else in a window of four weeks.
breaks as (
    select
        days.date,
        days.gap > 5 * 365 as is_years,
        days.lines_before / days.all_lines as share_before,
        least(days.lines_before, days.all_lines - days.lines_before) <= 0.01 * days.all_lines
        and days.gap > 2 * usual.gap as parts_off_few
    from days
    cross join usual
    where days.gap > 28
),

bounds as (
    select
        max(case when breaks.share_before < 0.5 then breaks.date end) as sales_from,
        min(case
            when
                breaks.share_before >= 0.5
                and (breaks.parts_off_few or breaks.share_before >= 0.75 or breaks.date > current_date)
                then breaks.date
        end) as strays_from
    from breaks
    where breaks.parts_off_few or breaks.is_years
),

-- Each day between those bounds, with the fortnight of selling days up to it and all that follows it.
compared as (
    select
        days.date,
        days.all_lines,
        exp(avg(ln(days.lines)) over fortnight) as usual_lines,
        coalesce(max(days.gap) over fortnight, 1) as longest_gap,
        sum(days.lines) over later as later_lines,
        max(days.lines) over later as busiest_later,
        date_diff('day', days.date, max(days.date) over ()) as later_days
    from days
    cross join bounds
    where coalesce(days.date >= bounds.sales_from, true) and coalesce(days.date < bounds.strays_from, true)
    window
        fortnight as (order by days.date rows between 13 preceding and current row),
        later as (order by days.date desc rows between unbounded preceding and 1 preceding)
)

select
    min(compared.date) as first_date,
    min(case
        when compared.later_days = 0 then compared.date
        when
            compared.later_days > compared.longest_gap
            and compared.later_lines <= 0.01 * compared.all_lines
            and compared.later_lines <= 0.05 * compared.usual_lines * compared.later_days / usual.gap
            and compared.busiest_later <= compared.usual_lines / 4
            then compared.date
    end) as last_date,
    min(bounds.strays_from) as strays_from,
    min(usual.gap) as usual_gap
from compared
cross join bounds
cross join usual
