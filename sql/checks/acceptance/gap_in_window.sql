-- Days that are missing from the middle of the sales, and lie in the window that is judged.
-- Grain: run of days.
{{ config(applies='date' in columns, message="
    The sales from {missing_from} to {missing_to} are missing, and the campaign is judged from
    {first_day} to {end}. Add them, or end the window earlier with --days. If the shop was closed,
    set input.closed_days to {days}.
") }}
select missing.*
from {{ ref('missing_days') }} as missing
where missing.missing_to >= {{ first_day | literal }} and missing.missing_from < {{ as_of | literal }}
