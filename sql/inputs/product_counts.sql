-- How many rows of a catalogue have an id and each attribute.
-- Grain: one row.
select
    {% for column in attributes %}
    count(cells.{{ column }}) as with_{{ column }},
    {% endfor %}
    {% if 'margin' in attributes %}
    max(abs(cells.margin)) as largest_margin,
    {% endif %}
    count(*) as listed,
    count(cells.product_id) as with_id,
    count(distinct cells.product_id) as products
from {{ cells }} as cells
