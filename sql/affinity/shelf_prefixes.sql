-- The first shelves of a class, for each depth in use. Joining on the depth spares every customer
-- the rest of the class.
-- Grain: pool, class, depth, subclass.
with depths as (
    select distinct
        spent.class_key,
        {{ settings.lists.per_class }} + spent.spent as depth
    from {{ ref('spent_shelves') }} as spent
    union all
    select
        classes.class_key,
        {{ settings.lists.per_class }} as depth
    from {{ ref('classes') }} as classes
)

select
    shelves.pool_key,
    shelves.class_key,
    depths.depth,
    shelves.subclass_key,
    shelves.gain
from {{ ref('shelves') }} as shelves
inner join depths on shelves.class_key = depths.class_key and shelves.position <= depths.depth
