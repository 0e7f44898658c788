-- The catalogue with every column present. One level of taxonomy serves as both; with none, each
-- product is its own class and subclass.
-- Grain: product.
{% set class_column = 'class' if 'class' in columns else 'subclass' if 'subclass' in columns else 'product_id' %}
{% set subclass_column = 'subclass' if 'subclass' in columns else class_column %}
{{ config(view=true) }}
select
    listed.product_id as input_id,
    cast(listed.product_id as varchar) as product_id,
    cast(listed.{{ class_column }} as varchar) as class,
    cast(listed.{{ subclass_column }} as varchar) as subclass,
    {% for level in columns if level in other_levels %}
    listed.{{ level }},
    {% endfor %}
    {{ optional('listed', 'name', 'varchar') }} as name,
    {{ optional('listed', 'brand', 'varchar') }} as brand,
    {{ optional('listed', 'eligible', 'boolean') }} as eligible,
    {{ optional('listed', 'margin', 'double') }} as margin,
    {{ optional('listed', 'introduced', 'date') }} as introduced,
    {{ optional('listed', 'available_from', 'date') }} as available_from,
    {{ optional('listed', 'available_until', 'date') }} as available_until
from {{ ref('input_products') }} as listed
{% if not has_catalogue %}
-- The products come from the sales, and later sales must not reveal any.
where listed.product_id in (select history.product_id from {{ ref('history') }} as history)
{% endif %}
