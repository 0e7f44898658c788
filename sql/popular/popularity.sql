-- The share of active customers who recently bought each product.
-- Grain: product.
{{ config(keep=true) }}
with buyers as (
    select
        recent.product_key,
        count(*) as buyers
    from {{ ref('recent_purchases') }} as recent
    group by recent.product_key
),

active as (
    select recent.customer_key
    from {{ ref('recent_purchases') }} as recent
    group by recent.customer_key
)

select
    buyers.product_key,
    buyers.buyers,
    cast(buyers.buyers as double) / everyone.customers as share
from buyers
cross join (select count(*) as customers from active) as everyone
