-- The lines, each with its order's fields. An e-mail address that is typed in several cases is one customer.
-- Grain: line.
{% set filled = continued + ['store_id', 'cancelled'] if continued else [] %}
{% set has_emails = 'mail' in header.customer_id | lower and 'customer_id' not in mapped %}
{{ config(view=not (filled or has_emails)) }}
with filled as (
    select
        {% for role in header %}
        {% if role in filled %}
        coalesce(cells.{{ role }}, case
            when cells.basket_id is not null and min(cells.{{ role }}) over basket = max(cells.{{ role }}) over basket
                then min(cells.{{ role }}) over basket
        end)
        {%- else %}
        cells.{{ role }}
        {%- endif %} as {{ role }}{{ '' if loop.last else ',' }}
        {% endfor %}
    from {{ cells }} as cells
    {% if filled %}
    window basket as (partition by cells.basket_id)
    {% endif %}
)

select
    {% for role in header if role != 'customer_id' %}
    filled.{{ role }},
    {% endfor %}
    {% if has_emails %}
    case
        when min(filled.customer_id) over address = max(filled.customer_id) over address then cast(filled.customer_id as varchar)
        else lower(cast(filled.customer_id as varchar))
    end as customer_id
from filled
window address as (partition by lower(cast(filled.customer_id as varchar)))
{% else %}
    filled.customer_id
from filled
{% endif %}
