-- What a seeded sample of customers paid for, basket by basket, for `recsys related`. A basket is
-- a customer, a day and a basket id together, since tills reuse their numbers.
-- Grain: sales line.
{{ config(keep=true) }}
{% if 'basket_id' in columns %}
with sampled as (
    select
        customers.customer_key,
        customers.input_id
    from {{ ref('customers') }} as customers
    inner join ({{ sample_customers(settings.related.max_customers, 'baskets') }}) as drawn
        on customers.customer_key = drawn.customer_key
)

select
    sampled.customer_key,
    {{ 'history.date' if 'date' in columns else '0' }} as trip,
    history.basket_id,
    products.product_key
from {{ ref('history') }} as history
inner join sampled on history.customer_id = sampled.input_id
inner join {{ ref('products') }} as products on history.product_id = products.input_id
where history.amount > 0 and products.subclass_key is not null
{% else %}
select
    lines.customer_key,
    lines.age as trip,
    0 as basket_id,
    lines.product_key
from {{ ref('lines') }} as lines
inner join ({{ sample_customers(settings.related.max_customers, 'baskets') }}) as drawn
    on lines.customer_key = drawn.customer_key
where lines.amount > 0
{% endif %}
