-- The products. One that is listed twice is merged: it takes its commonest name and brand and its
-- latest class, is eligible only if no row says otherwise, and is available from its first day to its last.
-- Grain: product.
{% set eligible %}
{% for role in attributes if role in ['eligible', 'active', 'discontinued', 'product_status'] %}
{{ 'and ' if not loop.first }}{{ 'not ' if role == 'discontinued' }}
{{- bare_word('cells.' ~ role) ~ ' not in (' ~ withdrawn | literal ~ ')' if role == 'product_status' else 'cells.' ~ role }}
{% endfor %}
{% endset %}
{% set columns = attributes | reject('in', ['eligible', 'active', 'discontinued', 'product_status']) | list %}
{% set texts = columns | reject('in', ['margin', 'introduced', 'available_from', 'available_until']) | list %}
{{ config(view=not repeated) }}
with listed as (
    select
        {% for column in columns %}
        cells.{{ column }},
        {% endfor %}
        {% if eligible %}
        {{ eligible | trim | indent(8) }} as eligible,
        {% endif %}
        {{ 'cells.date' if has_dates else 0 }} as seen,
        {{ product_id_of('cells') }} as product_id
    from {{ cells }} as cells
    where cells.product_id is not null
){{ ',' if repeated }}
{% set columns = columns + (['eligible'] if eligible else []) %}
{% if repeated %}

variants as (
    select
        {% for column in columns %}
        listed.{{ column }},
        {% endfor %}
        listed.product_id,
        max(listed.seen) as seen,
        count(*) as listings
    from listed
    group by {% for column in columns %}listed.{{ column }}, {% endfor %}listed.product_id
),

counted as (
    select
        {% for column in texts if column in ['name', 'brand'] %}
        sum(variants.listings) over (partition by variants.product_id, variants.{{ column }}) as {{ column }}_uses,
        {% endfor %}
        variants.*
    from variants
)

select distinct
    {% for column in columns %}
    {% if column in texts %}
    first_value(counted.{{ column }}) over (
        partition by counted.product_id
        order by
            case when counted.{{ column }} is null then 1 else 0 end,
            {% if column in ['name', 'brand'] %}
            counted.{{ column }}_uses desc,
            {% else %}
            counted.seen desc nulls last,
            counted.listings desc,
            {% for level in ['class', 'subclass'] if level in columns %}
            {{ bytewise('counted.' ~ level) }},
            {% endfor %}
            {% endif %}
            {{ bytewise('counted.' ~ column) }}
    ) as {{ column }},
    {% else %}
    {{ {'eligible': 'bool_and', 'available_until': 'max'}.get(column, 'min') }}(counted.{{ column }}) over (partition by counted.product_id) as {{ column }},
    {% endif %}
    {% endfor %}
    counted.product_id
from counted
{% else %}

select
    {% for column in columns %}
    listed.{{ column }},
    {% endfor %}
    listed.product_id
from listed
{% endif %}
