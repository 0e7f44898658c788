-- The rows of a list of ids, and those of them that have every id.
-- Grain: one row.
select
    count(*) as given,
    count(case when {% for id in ids %}cells.{{ id }} is not null{{ '' if loop.last else ' and ' }}{% endfor %} then 1 end)
        as complete
from {{ cells }} as cells
