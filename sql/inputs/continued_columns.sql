-- The columns that an export fills only on each order's first line. A customer or a date is one if it
-- is never repeated within an order. A status must also be there for nearly every order, or it is the line's own.
-- Grain: one row.
{% set roles = ['customer_id', 'date'] | select('in', header) | list + statuses | list %}
with orders as (
    select
        {% for role in roles %}
        {# A till that reuses its numbers makes one basket of several days. #}
        {{ 'count(distinct head.date) * ' if role != 'date' and 'date' in header }}count(head.{{ role }}) as {{ role }}{{ '' if loop.last else ',' }}
        {% endfor %}
    from (select cells.* from {{ cells }} as cells limit 200000) as head
    where head.basket_id is not null
    group by head.basket_id
    having count(*) > 1
)

select
    {% for role in roles %}
    count(case when orders.{{ role }} = 1 then 1 end)
    > 0.9 * count({{ '*' if role in statuses else 'nullif(orders.' ~ role ~ ', 0)' }}) as {{ role }}{{ '' if loop.last else ',' }}
    {% endfor %}
from orders
