-- The lines from the campaign's date on. An order is a basket, or failing that a customer's day.
-- Grain: sales line.
{% set day = 'cast(history.date as varchar)' if 'date' in columns else "''" %}
{{ config(view=true) }}
select
    cast(history.customer_id as varchar) as customer_id,
    cast(history.product_id as varchar) as product_id,
    {% if 'basket_id' in columns %}
    coalesce(cast(history.basket_id as varchar), {{ day }}) as order_id,
    {% else %}
    {{ day }} as order_id,
    {% endif %}
    {{ "1 + date_diff('day', %s, history.date) // 7" % first_day | literal if 'date' in columns else 1 }} as week,
    history.amount
from {{ ref('history') }} as history
where
    history.product_id is not null
    {% if 'date' in columns %}
    and history.date >= {{ first_day | literal }}
    {% endif %}
