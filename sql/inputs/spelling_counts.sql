-- How many cells of each column of text are not written plainly.
-- Grain: one row.
select
    {% for role in parsed if role != 'time' %}
    count(cells.{{ role }}_spelling) as {{ role }}{{ '' if loop.last else ',' }}
    {% endfor %}
from {{ ref('plain_cells') }} as cells
