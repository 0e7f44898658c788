-- Every line that was read, with its amount, and if it is no sale, the `cause`. The amount is the one
-- given, or quantity times price, or 1. It is negative if any column marks the line as a return.
-- Grain: line.
{% set filled = ['customer_id', 'date', 'store_id', 'cancelled'] + statuses | list if found.continues_orders else [] %}
{% set by_price = 'unit_price' in header and ('amount' not in header or found.order_totals) %}
{% set money = ['unit_price'] if by_price else ['amount'] | select('in', header) | list %}
{% set signed = money + ['quantity'] | select('in', header) | list %}
{{ config(view=not (filled or statuses or found.order_totals)) }}
with orders_filled as (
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
    {% if anonymous %}
    case when cast(lines.customer_id as varchar) not in ({{ anonymous | literal }}) then lines.customer_id end as customer_id,
    {% else %}
    lines.customer_id,
    {% endif %}
    {% if export.name and 'name' in header %}
    coalesce(cast(lines.product_id as varchar), lines.name) as product_id,
    {% else %}
    {{ product_id_of('lines') }} as product_id,
    {% endif %}
    {% for role in header if role not in ['customer_id', 'product_id', 'amount'] %}
    lines.{{ role }},
    {% endfor %}
    {% if signed == ['amount'] and not (statuses or found.order_totals or 'discount' in header) %}
    lines.amount,
    {% else %}
    case
        {% for role in signed %}
        when lines.{{ role }} < 0 then -1
        {% endfor %}
        {% for role in statuses %}
        when {{ role }}.meaning = 'return' then -1
        {% endfor %}
        when true then 1
    end * (
        {% if by_price %}
        abs(lines.unit_price{{ ' * lines.quantity' if 'quantity' in header }})
        {% elif found.order_totals %}
        max(abs(lines.amount)) over (partition by {{ order_of('lines') }}) / count(*) over (partition by {{ order_of('lines') }})
        {% else %}
        {{ 'abs(lines.amount)' if money else 1 }}
        {% endif %}
        {% if money and 'discount' in header %}
        - coalesce(abs(lines.discount), 0)
        {% endif %}
    ) as amount,
    {% endif %}
    cast(case
        {% for role in statuses %}
        when {{ role }}.meaning = 'other' then {{ role }}.header || ' is ' || {{ role }}.word
        {% endfor %}
        {% if 'cancelled' in header %}
        when not regexp_full_match(lower(lines.cancelled), 'false|f|no|n|0[0 :.-]*') then 'the order was cancelled'
        {% endif %}
        when {{ "lines.parent_line <> '0'" if 'parent_line' in header else 'false' }} then 'a part of another line'
    end as varchar) as cause
from orders_filled as lines
{% for role in statuses %}
left join {{ ref('status_words') }} as {{ role }} on {{ role }}.role = '{{ role }}' and lines.{{ role }} = {{ role }}.word
{% endfor %}
