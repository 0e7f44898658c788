-- Where a value first stands in one file, for a message.
-- Grain: at most one row.
select numbered.position
from (
    select
        cells.{{ role }} as cell,
        row_number() over () as position
    from ({{ cells }}) as cells
) as numbered
where replace(numbered.cell, chr(0), '') = {{ value | replace('\x00', '') | literal }}
limit 1
