-- A list of customers, pairs or ranges, with its ids as text.
-- Grain: row of the list if it is `ordered`, and otherwise its ids.
select{{ '' if ordered else ' distinct' }}
    {% for id in ids %}
    cast(cells.{{ id }} as varchar) as {{ id }}{{ ',' if ordered or not loop.last else '' }}
    {% endfor %}
    {% if ordered %}
    row_number() over (order by cells.position{% for id in ids %}, cells.{{ id }}{% endfor %}) as position
    {% endif %}
from {{ cells }} as cells
where {% for id in ids %}cells.{{ id }} is not null{{ '' if loop.last else ' and ' }}{% endfor %}

