-- How many rows of a catalogue have an id and each attribute.
-- Grain: one row.
select
    {% for column in attributes %}
    count(cells.{{ column }}) as with_{{ column }},
    {% endfor %}
    count(cells.product_id) as with_id,
    count(distinct cells.product_id) as products
from {{ cells }} as cells
