-- Statuses and events that may or may not be sales.
-- Grain: column, word.
{{ config(applies=statuses | length > 0, message="
    In {file}, the column {header!r} holds {word!r}, which recsys does not know (lines: {lines:,}, unknown
    words: {rows:,}). Name each such word in input.sale_statuses, input.return_statuses or
    input.other_statuses, or set columns.statuses = \"\" if every line is a sale.
") }}
{% if statuses %}
select
    words.word,
    words.header,
    words.lines
from {{ ref('status_words') }} as words
where words.meaning is null
{% endif %}
