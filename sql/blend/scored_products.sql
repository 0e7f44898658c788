-- The products to score. With `product_key`, that product for every group and range.
-- Grain: range, taste group, product.
{{ config(view=true) }}
select
    candidates.range_key,
    candidates.taste_group,
    products.product_key,
    products.subclass_key
{% if product_key is defined %}
from {{ ref('blend_customers') }} as candidates
inner join {{ ref('blend_products') }} as products on products.product_key = {{ product_key | literal }}
{% else %}
from {{ ref('blend_candidates') }} as candidates
inner join {{ ref('blend_products') }} as products on candidates.product_key = products.product_key
{% endif %}
