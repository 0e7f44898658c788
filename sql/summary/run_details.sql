-- The counts and names that the closing summary lists.
-- Grain: topic, name.
{% set filters = settings.filters %}
select 'left out' as topic, left_out.cause as name, count(*) as number
from {{ ref('left_out') }} as left_out
group by left_out.cause
union all
select 'sensitive' as topic, subclasses.sensitive as name, count(*) as number
from {{ ref('subclasses') }} as subclasses
where subclasses.sensitive is not null
group by subclasses.sensitive
{% if filters.drops_collapsed(method) and 'date' in columns %}
union all
select 'counts' as topic, 'collapsed' as name, count(*) as number
from {{ ref('collapsed_products') }} as collapsed
inner join {{ ref('eligible_products') }} as eligible on collapsed.product_key = eligible.product_key
{% endif %}
{% if method == 'affinity' %}
union all
select 'rules' as topic, rules.level as name, count(*) as number
from {{ ref('rules') }} as rules
group by rules.level
union all
select 'segments' as topic, cast(segments.segment as varchar) as name, count(*) as number
from {{ ref('customer_segments') }} as segments
group by segments.segment
{% endif %}
{% if restrictions | default([]) %}
union all
select 'counts' as topic, counts.name, counts.number
from {{ ref('restriction_counts') }} as counts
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
