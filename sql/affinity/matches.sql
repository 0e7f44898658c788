-- The dot products that could reach a list: subclasses with a part of their own, and each class's
-- first shelves on the class's part alone. A subclass may come both ways; the caps keep the better.
-- Grain: customer, subclass, way. The numerator of Lawrence et al. (2001), eq. 7.
select
    own.customer_key,
    own.subclass_key,
    own.part + coalesce(shared.part, 0) as dot,
    own.reason_key
from {{ ref('subclass_parts') }} as own
inner join {{ ref('best_gains') }} as gains on own.subclass_key = gains.subclass_key
inner join {{ ref('cutoffs') }} as cutoffs on own.customer_key = cutoffs.customer_key
left join {{ ref('close_classes') }} as shared
    on own.customer_key = shared.customer_key and gains.class_key = shared.class_key
where (own.part + coalesce(shared.part, 0)) * gains.gain >= cutoffs.cutoff
union all
select
    shared.customer_key,
    shelves.subclass_key,
    shared.part as dot,
    shared.reason_key
from {{ ref('close_classes') }} as shared
inner join {{ ref('cutoffs') }} as cutoffs on shared.customer_key = cutoffs.customer_key
inner join {{ ref('shelf_prefixes') }} as shelves
    on
        {{ pair('cutoffs.pool_key', 'shared.class_key') }} = {{ pair('shelves.pool_key', 'shelves.class_key') }}
        and shared.depth = shelves.depth
where shared.part * shelves.gain >= cutoffs.cutoff
