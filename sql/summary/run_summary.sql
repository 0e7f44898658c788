-- The figures that close a run. Those of the lists leave out the control group.
-- Grain: one row.
{% set usuals = method == 'usuals' %}
{% set has_control = settings.lists.control_share > 0 and not usuals %}
{% set delivered = 'lists.customer_key not in (select control.customer_key from %s as control)' % ref('control_group') if has_control else 'true' %}
{{ config(keep=true) }}
with lengths as (
    select
        lists.customer_key,
        count(*) as products
    from {{ ref('usual_lists' if usuals else 'lists') }} as lists
    where {{ delivered }}
    group by lists.customer_key
)

select
    (select count(*) from {{ ref('lines') }} as lines) as lines_used,
    (select count(*) from {{ ref('audience') }} as audience) as customers,
    {% if has_control %}
    (select count(*) from {{ ref('control_group') }} as control) as control_customers,
    {% else %}
    0 as control_customers,
    {% endif %}
    (select count(*) from lengths) as customers_served,
    (select count(*) from lengths where lengths.products = {{ settings.lists.top }}) as full_lists,
    (select cast(coalesce(sum(lengths.products), 0) as bigint) from lengths) as recommendations,
    {% if usuals %}
    0 as filled,
    cast(null as double) as new_subclass_share,
    cast(null as double) as new_class_share
    {% else %}
    (select count(*) from {{ ref('fills') }} as lists where {{ delivered }}) as filled,
    cast(novelty.in_new_subclass as double) / nullif(novelty.listed, 0) as new_subclass_share,
    cast(novelty.in_new_class as double) / nullif(novelty.listed, 0) as new_class_share
from {{ ref('novelty') }} as novelty
{% endif %}
