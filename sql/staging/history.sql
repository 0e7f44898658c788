-- The sales lines that a run may learn from: those with both ids, before the as-of date.
-- Grain: sales line.
{{ config(view=true) }}
select sales.*
from {{ ref('input_transactions') }} as sales
where
    sales.customer_id is not null
    and sales.product_id is not null
    {% if 'date' in columns %}
    and sales.date < {{ as_of | literal }}
    {% endif %}
