-- Every customer's list, with the users' own ids.
-- Grain: customer, rank.
{{ config(keep=true) }}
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
order by lists.customer_key, lists.rank
