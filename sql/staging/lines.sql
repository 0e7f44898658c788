-- The history of classified products, by key. `age` counts days back from the as-of date, so the
-- last N days are `age <= N`. Without dates every line is in every window.
-- Grain: sales line.
{{ config(keep=true) }}
select
    customers.customer_key,
    products.product_key,
    {% if 'date' in columns %}
    cast(date_diff('day', history.date, {{ as_of | literal }}) as integer) as age,
    {% else %}
    1 as age,
    {% endif %}
    history.amount
from {{ ref('history') }} as history
inner join {{ ref('customers') }} as customers on history.customer_id = customers.input_id
inner join {{ ref('products') }} as products on history.product_id = products.input_id
where products.subclass_key is not null
