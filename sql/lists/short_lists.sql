-- The customers whose list is shorter than their range and the caps would allow.
-- Grain: customer.
with lengths as (
    select
        picks.customer_key,
        count(*) as picked
    from {{ ref('picks') }} as picks
    group by picks.customer_key
)

select
    audience.customer_key,
    audience.range_key
from {{ ref('audience') }} as audience
inner join {{ ref('list_room') }} as list_room on audience.range_key = list_room.range_key
left join lengths on audience.customer_key = lengths.customer_key
where coalesce(lengths.picked, 0) < list_room.room
