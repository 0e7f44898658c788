-- What is withheld for its name, and the names in the settings that the catalogue lacks.
-- Grain: topic, name.
{% set filters = settings.filters %}
{{ config(view=true) }}
select guarded.topic, guarded.name, guarded.number
from {{ ref('guard_findings') }} as guarded
{% for setting, names, test in [
    ('filters.exclude_classes', filters.exclude_classes, 'lower(products.class) = lower(given.name)'),
    ('filters.only_classes', filters.only_classes, 'lower(products.class) = lower(given.name)'),
    ('lists.emphasis', settings.lists.emphasis, 'lower(products.class) = lower(given.name)'),
    ('filters.exclude_subclasses', filters.exclude_subclasses, 'lower(products.subclass) = lower(given.name)'),
    ('filters.exclude_products', filters.exclude_products, 'products.product_id = given.name'),
] if names %}
union all
select '{{ setting }}' as topic, given.name, 0 as number
from (values {% for name in names %}({{ name | literal }}){{ '' if loop.last else ', ' }}{% endfor %}) as given (name)
where not exists (select 1 from {{ ref('products') }} as products where {{ test }})
{% endfor %}
