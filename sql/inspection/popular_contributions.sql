-- One product's score as a best-seller: its share of active customers, and what rho adds.
-- Grain: part.
with product as (
    select
        popularity.share,
        eligible.rho
    from {{ ref('popularity') }} as popularity
    inner join {{ ref('eligible_products') }} as eligible on popularity.product_key = eligible.product_key
    where popularity.product_key = {{ product_key }}
)

select
    1 as position,
    'popularity' as signal,
    'the share of active customers who bought it' as meaning,
    product.share as value,
    cast(1 as double) as weight,
    product.share as contribution,
    true as is_candidate
from product
union all
select
    2 as position,
    'rho' as signal,
    'the weight of its margin and class' as meaning,
    cast(null as double) as value,
    product.rho as weight,
    (product.rho - 1) * product.share as contribution,
    true as is_candidate
from product
where product.rho <> 1
