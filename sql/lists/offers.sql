-- The eligible products of each range.
-- Grain: range, product.
{{ config(view=true) }}
select
    0 as range_key,
    eligible.product_key,
    eligible.class_key,
    eligible.subclass_key,
    eligible.is_new,
    eligible.rho
from {{ ref('eligible_products') }} as eligible
