-- How many subclasses of a class have none of their best candidates left for a customer.
-- Grain: customer, class.
select
    blocked.customer_key,
    shelves.class_key,
    cast(count(*) as integer) as spent
from {{ ref('blocked_candidates') }} as blocked
inner join {{ ref('customer_pools') }} as pools on blocked.customer_key = pools.customer_key
inner join {{ ref('shelves') }} as shelves
    on {{ pair('pools.pool_key', 'blocked.subclass_key') }} = {{ pair('shelves.pool_key', 'shelves.subclass_key') }}
where (blocked.blocked_bits & shelves.best_bits) = shelves.best_bits
group by blocked.customer_key, shelves.class_key
