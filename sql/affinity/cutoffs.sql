-- Each customer's norm, and a bound under the last score of their list, before dividing by the norm.
-- A class is sure to fill its cap at the score of its shelf at `depth`, so enough such classes
-- fill the list, and nothing below the last of them matters.
-- Grain: customer.
{% set classes_needed = (settings.lists.top / settings.lists.per_class) | round(0, 'ceil') | int %}
with bounds as (
    select
        parts.customer_key,
        {{ nth_largest('parts.part * shelves.gain', classes_needed) }} as bound
    from {{ ref('class_parts') }} as parts
    inner join {{ ref('customer_pools') }} as pools on parts.customer_key = pools.customer_key
    inner join {{ ref('shelves') }} as shelves
        on
            pools.pool_key = shelves.pool_key
            and parts.class_key = shelves.class_key
            and parts.depth = shelves.position
    group by parts.customer_key
)

select
    pools.customer_key,
    pools.pool_key,
    norms.norm,
    -- Scores that differ by less than their rounding are ties, and must all pass.
    coalesce(bounds.bound, 0) - norms.norm * 1e-9 as cutoff,
    {{ draw('customers.customer_id', 'pick') }} as draw
from {{ ref('customer_pools') }} as pools
inner join {{ ref('customers') }} as customers on pools.customer_key = customers.customer_key
inner join {{ ref('customer_norms') }} as norms on pools.customer_key = norms.customer_key
left join bounds on pools.customer_key = bounds.customer_key
