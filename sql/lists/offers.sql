-- The eligible products of each range, less any whose sales have just collapsed.
-- Grain: range, product.
{% set by_store = 'ranges' in restrictions | default([]) %}
{{ config(view=true) }}
select
    {{ 'stocked.range_key' if by_store else '0 as range_key' }},
    eligible.product_key,
    eligible.class_key,
    eligible.subclass_key,
    eligible.is_new,
    eligible.rho
from {{ ref('eligible_products') }} as eligible
{% if by_store %}
inner join {{ ref('stocked_products') }} as stocked on eligible.product_key = stocked.product_key
{% endif %}
{% if settings.filters.drops_collapsed(method | default(none)) and 'date' in columns %}
anti join {{ ref('collapsed_products') }} as collapsed on eligible.product_key = collapsed.product_key
{% endif %}
