-- The subclasses that have candidates. `gain` turns a dot product into the subclass's best score,
-- up to the customer's norm; `position` orders a class's subclasses by it, ties by product id.
-- Grain: pool, subclass.
with marked as (
    select
        candidates.*,
        max(candidates.rho) over (partition by candidates.pool_key, candidates.subclass_key) as best_rho
    from {{ ref('candidates') }} as candidates
),

best as (
    select
        marked.pool_key,
        marked.class_key,
        marked.subclass_key,
        max(marked.best_rho) as rho,
        bit_or(marked.slot_bit) as best_bits,
        arg_min(marked.product_key, marked.slot_bit) as lead_key
    from marked
    where marked.rho = marked.best_rho
    group by marked.pool_key, marked.class_key, marked.subclass_key
)

select
    best.pool_key,
    best.class_key,
    best.subclass_key,
    best.best_bits,
    best.rho / norms.norm as gain,
    cast(row_number() over (
        partition by best.pool_key, best.class_key order by best.rho / norms.norm desc, best.lead_key asc
    ) as integer) as position
from best
inner join {{ ref('product_norms') }} as norms on best.subclass_key = norms.subclass_key
