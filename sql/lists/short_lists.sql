-- The customers whose list is shorter than their range and the caps would allow.
-- Grain: customer.
with subclass_room as (
    select
        offers.range_key,
        offers.class_key,
        least(count(*), {{ settings.lists.per_subclass }}) as room
    from {{ ref('offers') }} as offers
    group by offers.range_key, offers.class_key, offers.subclass_key
),

class_room as (
    select
        subclass_room.range_key,
        least(sum(subclass_room.room), {{ settings.lists.per_class }}) as room
    from subclass_room
    group by subclass_room.range_key, subclass_room.class_key
),

list_room as (
    select
        class_room.range_key,
        least(sum(class_room.room), {{ settings.lists.top }}) as room
    from class_room
    group by class_room.range_key
),

lengths as (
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
inner join list_room on audience.range_key = list_room.range_key
left join lengths on audience.customer_key = lengths.customer_key
where coalesce(lengths.picked, 0) < list_room.room
