-- The stores in the `--ranges` file, numbered from 1.
-- Grain: store.
{% if 'ranges' in restrictions | default([]) %}
{{ config(keep=true) }}
select
    cast(row_number() over (order by {{ bytewise('ranges.store_id') }}) as integer) as range_key,
    ranges.store_id
from {{ ref('input_ranges') }} as ranges
where ranges.store_id is not null
group by ranges.store_id
{% else %}
select
    0 as range_key,
    cast(null as varchar) as store_id
where false
{% endif %}
