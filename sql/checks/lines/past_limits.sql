-- Amounts too large to be summed as decimal(18, 4), and days that no calendar has.
-- Grain: day.
{{ config(message='{file} has {problem}. Correct it, or name another column with columns.{role}.') }}
select
    'amount' as role,
    'an amount of ' || cast(days.largest as varchar) || ', and one must be below 1,000,000,000,000' as problem
from {{ ref('sales_days') }} as days
where days.largest >= 1e12
union all
select
    'date' as role,
    'a date outside the years 1 to 9999, or none before the last day of those' as problem
from {{ ref('sales_days') }} as days
having min(days.date) not between date '0001-01-01' and date '9999-12-30' or max(days.date) > date '9999-12-31'
