-- The first lines, which are enough to show how each column behaves. Where there are no baskets, a
-- customer's day stands for an order.
-- Grain: line.
with head as (
    select cells.* from {{ cells }} as cells limit 200000
)

select
    {% for role in ['product_id', 'other_product_id', 'date', 'basket_id', 'amount', 'quantity', 'unit_price'] if role in header %}
    head.{{ role }},
    {% endfor %}
    {% if 'basket_id' in header and 'date' in header %}
    case
        when count(head.date) over basket < count(head.basket_id) over basket then cast(head.basket_id as varchar)
        else {{ order_of('head') }}
    end as order_id
from head
window basket as (partition by head.basket_id)
{% else %}
    {{ order_of('head') }} as order_id
from head
{% endif %}
