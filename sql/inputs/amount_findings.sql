-- Whether the money on a line is its order's. A header that the user has named is believed.
--   order_totals: each order has one amount. In a shop with few prices that is chance, so the amount must
--     also be more than the line's price, or grow with the order, or differ from order to order.
--   prices_are_totals: the prices of an order add up to its total without their quantities.
--   order_discounts: each order has one discount, which differs from order to order or exceeds a line.
-- Grain: one row.
{% set name = header.amount | default('') | lower %}
{% set is_total = 'total' in name and 'line' not in name and 'row' not in name %}
with lines as (
    select
        {% for role in ['amount', 'quantity', 'unit_price', 'discount'] %}
        abs(cast({{ 'lines.' ~ role if role in header else 'null' }} as double)) as {{ role }},
        {% endfor %}
        lines.product_id,
        lines.order_id
    from {{ ref('first_lines') }} as lines
),

orders as (
    select
        count(*) as lines,
        count(distinct lines.product_id) > 1 as has_several,
        min(lines.amount) = max(lines.amount) as has_one_amount,
        max(lines.amount) as amount,
        min(lines.discount) = max(lines.discount) as has_one_discount,
        max(lines.discount) as discount,
        min(nullif(lines.amount, 0)) as least_amount,
        sum(lines.unit_price) as prices,
        sum(lines.unit_price * coalesce(lines.quantity, 1)) as value,
        max(lines.unit_price * coalesce(lines.quantity, 1)) as dearest_line
    from lines
    group by lines.order_id
),

totals as (
    select
        count(case when orders.has_several then 1 end) as of_several,
        count(case when orders.has_several and orders.has_one_amount then 1 end) as of_one_amount,
        count(case when orders.has_several and orders.amount >= 0.9 * orders.prices and orders.amount > 1.3 * orders.dearest_line then 1 end) as above_prices,
        covar_pop(orders.amount, orders.lines) * avg(orders.lines) > 0.4 * var_pop(orders.lines) * avg(orders.amount) + 1e-6 as grows,
        count(distinct orders.amount) > 0.5 * count(*) as differs,
        sum(sign(abs(orders.value - orders.amount) - abs(orders.prices - orders.amount))) > 0 as prices_add_up,
        count(case when orders.has_several and orders.discount > 0 then 1 end) as discounted,
        count(case when orders.has_several and orders.discount > 0 and orders.has_one_discount then 1 end) as of_one_discount,
        count(distinct orders.discount) > 2 or bool_or(orders.discount > orders.least_amount) as discounts_differ
    from orders
)

select
    {% if 'amount' in mapped or not ('basket_id' in header or 'date' in header) %}
    false as order_totals,
    {% else %}
    -- Without baskets, some days hold two orders.
    totals.of_one_amount >= greatest({{ 0.95 if 'basket_id' in header else 0.6 }} * totals.of_several, 1)
    and (
        totals.above_prices > 0.5 * totals.of_several
        or ((totals.grows or totals.differs) and totals.of_one_amount >= {{ 1 if is_total else 20 }})
    ) as order_totals,
    {% endif %}
    totals.prices_add_up and {{ ('unit_price' not in mapped) | literal }} as prices_are_totals,
    totals.of_one_discount >= greatest(0.95 * totals.discounted, 3)
    and totals.discounts_differ
    and {{ ('discount' not in mapped) | literal }} as order_discounts
from totals
