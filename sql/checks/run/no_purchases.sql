-- Lines of the recent window, or of its last week, of which next to none is a purchase or most are
-- returns, as when an export loses the amounts or flips their sign.
-- Grain: window.
{{ config(message="
    Of the {lines:,} recent lines, {sales:,} have an amount above zero and {returns:,} are returns, so
    the lists would be empty or wrong. Nothing was changed. Check the sign of the amounts and quantities,
    or name other columns with columns.amount and columns.quantity.
") }}
select
    windows.days,
    cast(sum(days.lines) as bigint) as lines,
    cast(sum(days.sales) as bigint) as sales,
    cast(sum(days.returns) as bigint) as returns
from {{ ref('sales_days') }} as days
cross join (values (7), ({{ settings.candidates.days if method != 'usuals' else 100000 }})) as windows (days)
{% if 'date' in columns %}
where date_diff('day', days.date, {{ as_of | literal }}) between 1 and windows.days
{% endif %}
group by windows.days
having
    (sum(days.sales) = 0 and windows.days <> 7)
    or (sum(days.lines) >= 20 and sum(days.sales) < greatest(sum(days.returns), sum(days.lines) / 10))
