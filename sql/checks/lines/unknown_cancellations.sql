-- Cells that do not say whether an order was cancelled.
-- Grain: word.
{{ config(applies='cancelled' in header, message="
    In {file}, {header[cancelled]!r} holds {word!r}, which is neither a date, a yes nor a no. Correct it, or set
    columns.cancelled = \"\" and name that column in columns.statuses.
") }}
select distinct cells.cancelled as word
from {{ cells }} as cells
where cells.cancelled is not null and {{ is_cancelled('cells.cancelled') }} is null
