-- What one scan of the sales finds, for the checks.
-- Grain: day.
select
    {{ 'lines.date' if 'date' in header else 'cast(null as date) as date' }},
    count(*) as lines,
    count(lines.amount) as priced,
    count(case when lines.amount > 0 then 1 end) as sales,
    count(case when lines.amount < 0 then 1 end) as returns,
    cast(max(abs(lines.amount)) as double) as largest
from {{ ref('input_lines') }} as lines
where lines.cause is null
{% if 'date' in header %}
group by lines.date
{% endif %}
