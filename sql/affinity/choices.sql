-- The candidates left in a subclass, for each set of blocked ones that occurs. Candidates of equal
-- rho tie, and `turn` is the place in the tie by popularity. Keys run on from best to worst.
-- Grain: pool, subclass, blocked bits, product.
{% set tie = 'partition by candidates.pool_key, candidates.subclass_key, candidates.rho' %}
{% set from_best = 'partition by candidates.pool_key, candidates.subclass_key order by candidates.rho desc, candidates.slot_bit' %}
{% macro left_of(bits) -%}
{{ bits_set('%s - (%s & situations.blocked_bits)' % (bits, bits)) }}
{%- endmacro %}
with occurring as (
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

situations as (
    select
        occurring.*,
        row_number() over (order by occurring.pool_key, occurring.subclass_key, occurring.blocked_bits)
        * {{ 63 if 'introduced' in columns else settings.candidates.per_subclass }} as first_key
    from occurring
),

ordered as (
    select
        candidates.pool_key,
        candidates.subclass_key,
        candidates.product_key,
        candidates.slot_bit,
        candidates.rho / norms.norm as gain,
        {{ draw("subclasses.class || '/' || subclasses.subclass", 'shelf') }} as draw,
        bit_or(candidates.slot_bit) over ({{ tie }}) as tied_bits,
        bit_or(candidates.slot_bit) over ({{ from_best }}) as bits_so_far
    from {{ ref('candidates') }} as candidates
    inner join {{ ref('product_norms') }} as norms on candidates.subclass_key = norms.subclass_key
    inner join {{ ref('subclasses') }} as subclasses on candidates.subclass_key = subclasses.subclass_key
)

select
    situations.pool_key,
    situations.subclass_key,
    situations.blocked_bits,
    ordered.product_key,
    ordered.gain,
    ordered.draw,
    situations.first_key + {{ left_of('ordered.bits_so_far') }} as choice_key,
    {{ left_of('ordered.bits_so_far') }} as position,
    {{ left_of('(ordered.bits_so_far & ordered.tied_bits)') }} - 1 as turn,
    {{ left_of('ordered.tied_bits') }} as tied
from situations
inner join ordered on situations.pool_key = ordered.pool_key and situations.subclass_key = ordered.subclass_key
where (situations.blocked_bits & ordered.slot_bit) = 0
