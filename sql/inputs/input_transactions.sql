-- The lines that are sales or returns. One without an amount was bought, but adds no spend.
-- Grain: sales line.
{{ config(view=true) }}
select
    {% for column in ['customer_id', 'product_id', 'date', 'basket_id', 'store_id'] if column in header %}
    lines.{{ column }},
    {% endfor %}
    cast(coalesce(lines.amount, 0) as decimal(18, 4)) as amount
from {{ ref('input_lines') }} as lines
where lines.cause is null
