-- Recent lines of which none is a purchase, or most are returns, as when an export flips the sign.
-- Grain: at most one row.
{{ config(message="
    Of the {lines:,} recent lines, {sales:,} have an amount above zero and {returns:,} are returns, so
    the lists would be empty or wrong. Nothing was changed. Check the sign of the amounts, or name
    another column with columns.amount.
") }}
select
    cast(sum(days.lines) as bigint) as lines,
    cast(sum(days.sales) as bigint) as sales,
    cast(sum(days.returns) as bigint) as returns
from {{ ref('sales_days') }} as days
{% if 'date' in columns %}
where
    days.date < {{ as_of | literal }}
    {% if method != 'usuals' %}
    and date_diff('day', days.date, {{ as_of | literal }}) <= {{ settings.candidates.days }}
    {% endif %}
{% endif %}
having sum(days.sales) = 0 or (sum(days.lines) >= 20 and sum(days.sales) < sum(days.returns))
