-- A list of ids that would restrict or ask nothing.
-- Grain: at most one row.
{{ config(message='{file} has no row with a ' ~ ids | join(' and a ') ~ '.') }}
select count(*) as given
from {{ cells }} as cells
having
    count(case when cells.{{ ids | join(' is not null and cells.') }} is not null then 1 end) = 0
    {% if may_be_empty %}
    and count(*) > 0
    {% endif %}
