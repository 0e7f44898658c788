-- The products that each segment's members buy most out of the ordinary, with the share of the
-- segment and of all customers who bought them lately. A segment of heavy shoppers buys more of
-- everything, so the excess is over what its share of all purchases would suggest.
-- Grain: segment, product. Lawrence et al. (2001), Figure 6.
with counted as (
    select
        buyers.segment,
        buyers.product_key,
        cast(buyers.buyers as double) as buyers,
        cast(sum(buyers.buyers) over (partition by buyers.product_key) as double) as all_buyers,
        cast(sum(buyers.buyers) over (partition by buyers.segment) as double)
        / cast(sum(buyers.buyers) over () as double) as activity
    from {{ ref('segment_buyers') }} as buyers
),

measured as (
    select
        counted.segment,
        counted.product_key,
        counted.buyers / sizes.customers as segment_share,
        counted.all_buyers * sizes.fraction / sizes.customers as overall_share,
        {{ rounded(excess_deviance('counted.buyers', '(counted.all_buyers * counted.activity)')) }} as excess
    from counted
    inner join {{ ref('segment_sizes') }} as sizes on counted.segment = sizes.segment
    where counted.buyers >= 3 and counted.buyers > counted.all_buyers * greatest(counted.activity, sizes.fraction)
)

select
    measured.segment,
    products.product_id,
    products.name,
    products.subclass,
    measured.segment_share,
    measured.overall_share,
    measured.excess
from measured
inner join {{ ref('products') }} as products on measured.product_key = products.product_key
anti join {{ ref('unnamed_products') }} as unnamed on measured.product_key = unnamed.product_key
where products.withheld is null
qualify row_number() over (
    partition by measured.segment order by measured.excess desc, measured.product_key asc
) <= 5
