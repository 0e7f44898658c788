-- The bits of the candidates in a subclass that a customer must not be offered.
-- Grain: customer, subclass.
select
    blocked.customer_key,
    candidates.subclass_key,
    bit_or(candidates.slot_bit) as blocked_bits
from {{ ref('blocked') }} as blocked
inner join {{ ref('customer_pools') }} as pools on blocked.customer_key = pools.customer_key
inner join {{ ref('candidates') }} as candidates
    on {{ pair('pools.pool_key', 'blocked.product_key') }} = {{ pair('candidates.pool_key', 'candidates.product_key') }}
group by blocked.customer_key, candidates.subclass_key
