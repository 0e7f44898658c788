-- Whether the headers can be believed. One that the user has named always is.
--   numbers_lines: the product's column counts 1, 2, 3 in each order, or never repeats though products do.
--   order_totals: the amount is the same on all the lines of each order, or stands on only one of them.
--   continues_orders: an order's later lines leave its date blank.
-- Grain: one row.
{% set has_other = 'other_product_id' in header %}
{% set has_orders = 'basket_id' in header or 'date' in header %}
{% set is_total = 'total' in header.get('amount', '') | lower and 'line' not in header.amount | lower %}
with numbered as (
    select
        lines.*,
        case when regexp_full_match(cast(lines.product_id as varchar), '[0-9]{1,3}') then cast(lines.product_id as integer) end as number
    from {{ ref('first_lines') }} as lines
),

orders as (
    select
        count(distinct lines.product_id) as products,
        {% if 'amount' in header %}
        min(abs(lines.amount)) as least,
        max(abs(lines.amount)) as most,
        {% endif %}
        count(lines.number) = count(*) and min(lines.number) = 1 and max(lines.number) = count(distinct lines.product_id) as counts_up
    from numbered as lines
    group by lines.order_id
),

totals as (
    select
        count(*) as orders,
        count(case when orders.counts_up then 1 end) as counting_up,
        {% if 'amount' in header %}
        count(case when orders.products > 1 and orders.least = orders.most then 1 end) as of_one_figure,
        count(distinct case when orders.products > 1 then orders.most end) as figures,
        {% endif %}
        count(case when orders.products > 1 then 1 end) as of_several
    from orders
),

ids as (
    select
        count(lines.product_id) as lines,
        count(distinct lines.product_id) as products,
        {{ 'count(distinct lines.other_product_id) < count(lines.other_product_id)' if has_other else 'false' }} as other_repeats,
        {% if 'basket_id' in header and 'date' in header %}
        count(case when lines.date is null then lines.basket_id end) > 0 as continues_orders
        {% else %}
        false as continues_orders
        {% endif %}
    from {{ ref('first_lines') }} as lines
)

select
    {% if 'product_id' in mapped or export.name %}
    false as numbers_lines,
    {% else %}
    (ids.products = ids.lines and (ids.other_repeats or ids.lines >= 500))
    or (totals.counting_up >= 0.95 * totals.orders and totals.of_several >= {{ 1 if has_other else 20 }}) as numbers_lines,
    {% endif %}
    {% if 'amount' in header and 'amount' not in mapped and has_orders %}
    -- In a shop with one price, all orders have the same figure.
    totals.of_one_figure >= greatest(0.95 * totals.of_several, {{ 1 if is_total else 20 }})
    and totals.figures >= least(totals.of_several, {{ 2 if is_total else 10 }}) as order_totals,
    {% else %}
    false as order_totals,
    {% endif %}
    ids.continues_orders or {{ (export.order_on_first_line and 'basket_id' in header) | literal }} as continues_orders
from totals
cross join ids
