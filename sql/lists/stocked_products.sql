-- What each range that the audience shops in holds. Range 0 holds every product.
-- Grain: range, product.
{{ config(keep=true) }}
select distinct
    stores.range_key,
    products.product_key
from {{ ref('input_ranges') }} as ranges
inner join {{ ref('store_ranges') }} as stores on ranges.store_id = stores.store_id
inner join {{ ref('products') }} as products on ranges.product_id = products.product_id
where stores.range_key in (select audience.range_key from {{ ref('audience') }} as audience)
union all
select
    0 as range_key,
    products.product_key
from {{ ref('products') }} as products
