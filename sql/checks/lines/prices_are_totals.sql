-- A price that grows with the quantity, so that multiplying the two would count the units twice.
-- Grain: at most one row.
{{ config(applies='amount' not in header and 'unit_price' in header and 'quantity' in header and 'unit_price' not in mapped, message="
    In {file}, {header[unit_price]!r} rises with {header[quantity]!r}, as a line's total does. If it is one, name it
    with columns.amount. If it is the price of one unit, name it with columns.unit_price.
") }}
with products as (
    select
        avg(case when lines.quantity >= 2 then lines.unit_price end)
        / nullif(avg(case when lines.quantity = 1 then lines.unit_price end), 0) as rise
    from {{ ref('first_lines') }} as lines
    group by lines.product_id
)

select count(products.rise) as products
from products
having count(case when products.rise >= 1.5 then 1 end) >= greatest(0.8 * count(products.rise), 3)
