-- What the one validating scan of the sales finds.
-- Grain: day.
select
    {% if has_dates %}
    cells.date,
    {% endif %}
    count(*) as lines,
    count(cells.amount) as priced,
    count(case when cells.amount > 0 then 1 end) as sales,
    count(case when cells.amount < 0 then 1 end) as returns,
    max(abs(cells.amount)) as largest
from {{ cells }} as cells
{% if has_dates %}
group by cells.date
{% endif %}
