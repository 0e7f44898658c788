-- How long a list each range's offers allow under the caps, and which cap, if any, keeps it short.
-- Grain: range.
with subclass_room as (
    select
        offers.range_key,
        offers.class_key,
        count(*) as offers,
        least(count(*), {{ settings.lists.per_subclass }}) as room
    from {{ ref('offers') }} as offers
    group by offers.range_key, offers.class_key, offers.subclass_key
),

class_room as (
    select
        subclass_room.range_key,
        least(sum(subclass_room.offers), {{ settings.lists.per_class }}) as by_class_alone,
        sum(subclass_room.offers) as offers,
        least(sum(subclass_room.room), {{ settings.lists.per_class }}) as room
    from subclass_room
    group by subclass_room.range_key, subclass_room.class_key
)

select
    class_room.range_key,
    least(sum(class_room.room), {{ settings.lists.top }}) as room,
    case
        when sum(class_room.room) >= least(sum(class_room.offers), {{ settings.lists.top }}) then null
        when sum(class_room.room) < sum(class_room.by_class_alone) then 'lists.per_subclass'
        else 'lists.per_class'
    end as capped_by
from class_room
group by class_room.range_key
