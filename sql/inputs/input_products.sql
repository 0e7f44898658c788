-- The products. One that is listed twice is merged: it takes its commonest name and brand, is
-- eligible only if no row says otherwise, and is available from its first day to its last.
-- Grain: product.
{% set id = 'cast(cells.product_id as varchar)' if as_text else 'cells.product_id' %}
{{ config(view=not repeated) }}
{% if repeated %}
with variants as (
    select
        {% for column in attributes %}
        cells.{{ column }},
        {% endfor %}
        cells.product_id,
        count(*) as listings
    from {{ cells }} as cells
    where cells.product_id is not null
    group by {% for column in attributes %}cells.{{ column }}, {% endfor %}cells.product_id
),

counted as (
    select
        {% for column in attributes if column in ('name', 'brand') %}
        sum(case when variants.{{ column }} is null then 0 else variants.listings end)
            over (partition by variants.product_id, variants.{{ column }}) as {{ column }}_uses,
        {% endfor %}
        variants.*
    from variants
),

ranked as (
    select
        {% for column in attributes if column in ('name', 'brand') %}
        row_number() over (
            partition by counted.product_id
            order by counted.{{ column }}_uses desc, {{ bytewise('counted.' ~ column) }} asc
        ) as {{ column }}_rank,
        {% endfor %}
        counted.*
    from counted
)

select
    {% for column in attributes %}
    {% if column in ('name', 'brand') %}
    min(case when cells.{{ column }}_rank = 1 then cells.{{ column }} end) as {{ column }},
    {% elif column == 'eligible' %}
    bool_and(cells.eligible) as eligible,
    {% else %}
    {{ 'max' if column == 'available_until' else 'min' }}(cells.{{ column }}) as {{ column }},
    {% endif %}
    {% endfor %}
    {{ id }} as product_id
from ranked as cells
group by cells.product_id
{% else %}
select
    {% for column in attributes %}
    cells.{{ column }},
    {% endfor %}
    {{ id }} as product_id
from {{ cells }} as cells
where cells.product_id is not null
{% endif %}
