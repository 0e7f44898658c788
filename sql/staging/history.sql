-- The sales lines that a run may learn from: those with a customer, before the as-of date.
-- Grain: sales line.
{{ config(view=true) }}
select sales.*
from {{ ref('input_transactions') }} as sales
where
    sales.customer_id is not null
    {% if 'date' in columns %}
    and sales.date < {{ as_of | literal }}
    {% endif %}
