-- The candidates left in a subclass, for each set of blocked ones that occurs. Candidates of equal
-- rho tie, and `turn` is the place in the tie by popularity. Keys run on from best to worst.
-- Grain: pool, subclass, blocked bits, product.
with situations as (
    select
        pools.pool_key,
        blocked.subclass_key,
        blocked.blocked_bits
    from {{ ref('blocked_candidates') }} as blocked
    inner join {{ ref('customer_pools') }} as pools on blocked.customer_key = pools.customer_key
    union
    select
        shelves.pool_key,
        shelves.subclass_key,
        0 as blocked_bits
    from {{ ref('shelves') }} as shelves
),

draws as (
    select
        subclasses.subclass_key,
        {{ draw("subclasses.class || '/' || subclasses.subclass", 'shelf') }} as draw
    from {{ ref('subclasses') }} as subclasses
)

{% set situation = 'situations.pool_key, situations.subclass_key, situations.blocked_bits' %}
{% set best_first = 'candidates.rho desc, candidates.slot_bit' %}
select
    {{ situation }},
    candidates.product_key,
    candidates.rho / norms.norm as gain,
    draws.draw,
    row_number() over (order by {{ situation }}, {{ best_first }}) as choice_key,
    row_number() over (partition by {{ situation }} order by {{ best_first }}) as position,
    row_number() over (partition by {{ situation }}, candidates.rho order by candidates.slot_bit) - 1 as turn,
    count(*) over (partition by {{ situation }}, candidates.rho) as tied
from situations
inner join {{ ref('candidates') }} as candidates
    on situations.pool_key = candidates.pool_key and situations.subclass_key = candidates.subclass_key
inner join {{ ref('product_norms') }} as norms on situations.subclass_key = norms.subclass_key
inner join draws on situations.subclass_key = draws.subclass_key
where (situations.blocked_bits & candidates.slot_bit) = 0
