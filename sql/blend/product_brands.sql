-- A key for each brand within a class. Without a taxonomy, for each brand.
-- Grain: product with a brand.
{% set within = 'products.class_key, ' if 'class' in columns or 'subclass' in columns else '' %}
select
    products.product_key,
    cast(dense_rank() over (order by {{ within }}{{ bytewise('products.brand') }}) as integer) as brand_key
from {{ ref('products') }} as products
where products.brand is not null and products.subclass_key is not null
