-- The products that no reason or label may name: sensitive goods, fees, and those that the retailer
-- has ruled out, perhaps for a cause that the guard does not know.
-- Grain: product.
{{ config(view=true) }}
with guarded as (
    select
        names.product_id,
        max(case when names.kind = '{{ guard.FEES }}' then 0 else 1 end) = 1 as is_sensitive
    from {{ ref('guarded_products') }} as names
    group by names.product_id
)

select
    products.product_key,
    products.class_key,
    products.subclass_key,
    coalesce(guarded.is_sensitive, false) as is_sensitive,
    coalesce(not guarded.is_sensitive, false) as is_fee
from {{ ref('products') }} as products
left join guarded on products.product_id = guarded.product_id
where guarded.product_id is not null or products.is_excluded
