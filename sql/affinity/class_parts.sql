-- The part of the dot product that all subclasses of a class share. The class's first `depth`
-- shelves are sure to hold as many products as the class cap admits.
-- Grain: customer, class.
select
    parts.customer_key,
    parts.class_key,
    parts.part,
    parts.reason_key,
    {{ settings.lists.per_class }} + coalesce(spent.spent, 0) as depth
from ({{ linked_interest(ref('class_profiles'), 'class') }}) as parts
left join {{ ref('spent_shelves') }} as spent
    on parts.customer_key = spent.customer_key and parts.class_key = spent.class_key
