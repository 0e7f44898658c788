-- Every line that was read, with its amount, and if it is no sale, the `cause`. The amount is the one
-- given, or quantity times price, or 1. It is negative if any column marks the line as a return.
-- Grain: line.
{% set by_price = 'unit_price' in header and ('amount' not in header or found.order_totals) %}
{% set money = ['unit_price'] if by_price else ['amount'] | select('in', header) | list %}
{% set signed = money + ['quantity'] | select('in', header) | list %}
{% set undone = ['cancelled_quantity', 'returned_quantity'] | select('in', header) | list if 'quantity' in header else [] %}
{% set same_order = 'partition by ' ~ order_of('lines') ~ ('' if 'basket_id' in header else ', lines.amount') %}
{{ config(view=not (statuses or found.order_totals)) }}
with priced as (
    select
        {% for role in header if role != 'amount' %}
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
            abs(lines.unit_price{{ ' * lines.quantity' if 'quantity' in header and not (found.order_totals and found.prices_are_totals) }})
            {% elif found.order_totals %}
            max(abs(lines.amount)) over ({{ same_order }}) / count(*) over ({{ same_order }})
            {% else %}
            {{ 'abs(lines.amount)' if money else 1 }}
            {% endif %}
            {% if money and 'discount' in header and not found.order_discounts %}
            - coalesce(abs(lines.discount), 0)
            {% endif %}
        )
        {% for role in undone %}
        {{ '* (1' if loop.first }} - coalesce(lines.{{ role }} / nullif(lines.quantity, 0), 0){{ ')' if loop.last }}
        {% endfor %}
            as amount,
        {% endif %}
        cast(case
            {% for role in statuses %}
            when {{ role }}.meaning = 'other' then {{ role }}.header || ' is ' || {{ role }}.word
            {% endfor %}
            when false then null
        end as varchar) as status
    from {{ ref('whole_lines') }} as lines
    {% for role in statuses %}
    left join {{ ref('status_words') }} as {{ role }} on {{ role }}.role = '{{ role }}' and lines.{{ role }} = {{ role }}.word
    {% endfor %}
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
    lines.amount,
    cast(case
        {% if statuses %}
        -- A refund whose sale has another status, and so counts, is a return.
        when lines.status is not null and coalesce(max(lines.amount) over (
            partition by lines.customer_id, lines.product_id, lines.status
        ), 0) >= 0 then lines.status
        {% endif %}
        {% if 'cancelled' in header %}
        when {{ is_cancelled('lines.cancelled') }} then 'the order was cancelled'
        {% endif %}
        {% if 'cancelled_quantity' in undone %}
        when lines.cancelled_quantity = lines.quantity then 'the order was cancelled'
        {% endif %}
        when {{ "lines.parent_line <> '0'" if 'parent_line' in header else 'false' }} then 'a part of another line'
    end as varchar) as cause
from priced as lines
