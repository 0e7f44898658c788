-- The dot products that could reach a list: subclasses with a part of their own, and each class's
-- first shelves on the class's part alone. A subclass may come both ways; the caps keep the better.
-- Grain: customer, subclass, way. The numerator of Lawrence et al. (2001), eq. 7.
select
    own.customer_key,
    own.subclass_key,
    own.part + coalesce(shared.part, 0) as dot,
    own.reason_key
from {{ ref('subclass_parts') }} as own
inner join {{ ref('cutoffs') }} as cutoffs on own.customer_key = cutoffs.customer_key
inner join {{ ref('shelves') }} as shelves
    on {{ pair('cutoffs.pool_key', 'own.subclass_key') }} = {{ pair('shelves.pool_key', 'shelves.subclass_key') }}
left join {{ ref('class_parts') }} as shared
    on own.customer_key = shared.customer_key and shelves.class_key = shared.class_key
where (own.part + coalesce(shared.part, 0)) * shelves.gain >= cutoffs.cutoff
union all
select
    shared.customer_key,
    shelves.subclass_key,
    shared.part as dot,
    shared.reason_key
from {{ ref('class_parts') }} as shared
inner join {{ ref('cutoffs') }} as cutoffs on shared.customer_key = cutoffs.customer_key
inner join {{ ref('shelf_prefixes') }} as shelves
    on
        cutoffs.pool_key = shelves.pool_key
        and shared.class_key = shelves.class_key
        and shared.depth = shelves.depth
where shared.part * shelves.gain >= cutoffs.cutoff
