-- What the one validating scan of the sales finds.
-- Grain: day.
select
    {% if has_dates %}
    cells.date,
    {% endif %}
    count(*) as lines,
    count(cells.amount) as priced,
    max(abs(cells.amount)) as largest
from {{ cells }} as cells
{% if has_dates %}
group by cells.date
{% endif %}
