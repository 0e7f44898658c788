-- The first lines, which are enough to show how each column behaves. Where there are no baskets, a
-- customer's day stands for an order.
-- Grain: line.
select
    {% for role in ['product_id', 'other_product_id', 'name', 'amount', 'quantity', 'unit_price', 'discount'] if role in header %}
    lines.{{ role }},
    {% endfor %}
    {{ order_of('lines') }} as order_id
from {{ ref('whole_lines') }} as lines
limit 200000
