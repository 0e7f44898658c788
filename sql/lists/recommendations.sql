-- The lists to deliver, with the users' own ids. The control group's are in `control_lists`.
-- Grain: customer, rank.
{{ config(view=true, keep=true) }}
select
    customers.customer_id,
    lists.rank,
    products.product_id,
    lists.score,
    products.name,
    products.class,
    products.subclass,
    lists.source,
    lists.reason,
    {{ as_of | literal }} as as_of
from {{ ref('lists') }} as lists
inner join {{ ref('customers') }} as customers on lists.customer_key = customers.customer_key
inner join {{ ref('products') }} as products on lists.product_key = products.product_key
{% if settings.lists.control_share %}
{{ 'inner' if for_control is defined else 'anti' }} join {{ ref('control_group') }} as control on lists.customer_key = control.customer_key
{% endif %}
order by lists.customer_key, lists.rank
