-- What is withheld for its name, and the names in the settings that the catalogue lacks.
-- Grain: topic, name.
{% set filters = settings.filters %}
{{ config(view=true) }}
select guarded.topic, guarded.name, guarded.number
from {{ ref('guard_findings') }} as guarded
{% if filters.allow %}
union all
select 'filters.allow' as topic, given.name, 0 as number
from (values {% for name in filters.allow %}({{ name | literal }}){{ '' if loop.last else ', ' }}{% endfor %}) as given (name)
where
    lower(given.name) not in (select lower(names.name) from {{ ref('product_names') }} as names)
    and given.name not in (select products.product_id from {{ ref('products') }} as products)
{% endif %}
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
