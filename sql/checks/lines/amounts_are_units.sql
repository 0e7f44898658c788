-- An amount that behaves like a count of units, beside a price: whole numbers, of which most are 1 or 2.
-- Grain: at most one row.
{{ config(applies='amount' in header and 'unit_price' in header and 'quantity' not in header and 'amount' not in mapped, message="
    In {file}, {header[amount]!r} looks like a number of units: it is 1 or 2 on {share:.0%} of the lines. If
    {header[unit_price]!r} is what the whole line cost, set columns.amount to that. If it is the price of one, set
    columns.quantity to {header[amount]!r}. If {header[amount]!r} is money after all, set columns.amount to it.
") }}
select count(case when abs(lines.amount) <= 2 then 1 end) / count(*) as share
from {{ ref('first_lines') }} as lines
having
    max(abs(lines.amount - floor(lines.amount))) = 0
    and count(case when abs(lines.amount) <= 2 then 1 end) >= 0.5 * count(*)
    and sum(abs(lines.amount)) < sum(abs(lines.unit_price))
