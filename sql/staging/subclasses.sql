-- The taxonomy. A subclass is a class and a name together, because catalogues reuse names.
-- The labels are what reasons call them.
-- Grain: subclass.
{% set has_taxonomy = 'class' in columns or 'subclass' in columns %}
{{ config(keep=true) }}
select
    cast(row_number() over (
        order by {{ bytewise('catalogue.class') }}, {{ bytewise('catalogue.subclass') }}
    ) as integer) as subclass_key,
    cast(dense_rank() over (order by {{ bytewise('catalogue.class') }}) as integer) as class_key,
    catalogue.class,
    catalogue.subclass,
    {% if has_taxonomy %}
    catalogue.class as class_label,
    catalogue.subclass as subclass_label
    {% else %}
    coalesce(min(catalogue.name), 'product ' || catalogue.class) as class_label,
    coalesce(min(catalogue.name), 'product ' || catalogue.class) as subclass_label
    {% endif %}
from {{ ref('catalogue') }} as catalogue
where catalogue.class is not null and catalogue.subclass is not null
group by catalogue.class, catalogue.subclass
