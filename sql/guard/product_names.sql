-- Every name that a product goes by: its own, or failing that its id, and one for each level of the
-- taxonomy that the file has. A product's own name comes with its `subclass`.
-- Grain: product, level.
{% set levels = columns | select('in', ('subclass', 'class') + other_levels) | list %}
{{ config(view=true) }}
select
    catalogue.product_id,
    catalogue.class,
    'product' as level,
    coalesce(catalogue.name, catalogue.product_id) as name,
    {{ 'catalogue.subclass' if 'class' in columns or 'subclass' in columns else 'cast(null as varchar) as subclass' }}
from {{ ref('catalogue') }} as catalogue
where catalogue.name is not null or regexp_matches(catalogue.product_id, '[^ -@]{2}')
{% for level in levels %}
union all
select
    catalogue.product_id,
    catalogue.class,
    '{{ level }}' as level,
    catalogue.{{ level }} as name,
    cast(null as varchar) as subclass
from {{ ref('catalogue') }} as catalogue
where catalogue.{{ level }} is not null
{% endfor %}
