-- Runs of days without their sales, the latest first.
-- Grain: run of days.
{{ config(applies='date' in columns and last_date is not none, stops=false, message="
    There are no sales from {missing_from} to {missing_to}, the latest of {rows:,} such gaps. Unless the
    shop was closed (input.closed_days), the extract is not whole.
") }}
select
    date_diff('day', missing.missing_to, {{ last_date | literal }}) as age,
    missing.missing_from,
    missing.missing_to
from {{ ref('missing_days') }} as missing
