-- Rows of a list of ids that lack one of them.
-- Grain: row of the list.
{{ config(stops=false, message='Rows of {file} left out for a blank id: {rows:,}.') }}
select cells.{{ ids[0] }}
from {{ cells }} as cells
where cells.{{ ids | join(' is null or cells.') }} is null
