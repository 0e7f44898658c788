-- Where a spelling first stands in one file, for a message.
-- Grain: at most one row.
select numbered.*
from (
    select
        cells.{{ role }} as cell,
        row_number() over () as position
    from (
{{ source_cells() }}
) as cells
) as numbered
where replace({{ spelling_of('numbered.cell', kinds[role]) }}, chr(0), '') = {{ spelling | replace('\x00', '') | literal }}
limit 1
