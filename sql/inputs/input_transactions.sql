-- Every sales line that was read. A line without an amount was bought, but adds no spend.
-- Grain: sales line.
{{ config(view=true) }}
select
    cells.customer_id,
    {{ 'cast(cells.product_id as varchar)' if as_text else 'cells.product_id' }} as product_id,
    {% for column in optional_columns %}
    cells.{{ column }},
    {% endfor %}
    cast(coalesce(cells.amount, 0) as decimal(18, 4)) as amount
from {{ cells }} as cells
