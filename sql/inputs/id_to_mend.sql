-- One row if some id in text needs more than trimming, which only DuckDB's parsing can do.
-- Grain: at most one row.
select 1 as found
from (
{{ source_cells() }}
) as cells
where
    {% for role in parsed %}
    {{ '' if loop.first else 'or ' }}regexp_matches(cells.{{ role }}, '^\s*(-?\d+\.\d+\s*$|\d([.,]\d+)?[eE]\+|=")')
    {% endfor %}
limit 1
