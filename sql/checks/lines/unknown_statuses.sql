-- Statuses and events that may or may not be sales.
-- Grain: column, word.
{{ config(applies=statuses | length > 0, message="
    In {file}, {lines:,} lines have {word!r} in the column {header!r}, which is one of {rows:,} words
    that recsys does not know. Name each in input.sale_statuses, input.return_statuses or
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
