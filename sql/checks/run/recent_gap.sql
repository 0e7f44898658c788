-- Gaps that take over half of the recent window, from which best-sellers and trends are read.
-- Grain: at most one row.
{% set since = as_of.fromordinal(as_of.toordinal() - settings.candidates.days) %}
{{ config(applies='date' in columns and method != 'usuals', message="
    The sales from {missing_from} to {missing_to} are missing, which is most of the recent window
    (candidates.days). Add them, or if the shop was closed, set input.closed_days to {days}.
") }}
select
    min(missing.missing_from) as missing_from,
    max(missing.missing_to) as missing_to,
    max(missing.days) as days
from {{ ref('missing_days') }} as missing
where missing.missing_to >= {{ since | literal }} and missing.missing_to < {{ as_of | literal }}
having sum(date_diff('day', greatest(missing.missing_from, {{ since | literal }}), missing.missing_to) + 1) > {{ settings.candidates.days }} / 2
