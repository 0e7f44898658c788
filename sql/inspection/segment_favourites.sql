-- The products that each segment's members buy most in excess of everyone, by Poisson deviance,
-- with the share of the segment and of all customers who bought them lately.
-- Grain: segment, product. Lawrence et al. (2001), Figure 6.
with shares as (
    select
        buyers.segment,
        buyers.product_key,
        cast(buyers.buyers as double) / sizes.customers as segment_share,
        cast(sum(buyers.buyers) over (partition by buyers.product_key) as double)
        * sizes.fraction / sizes.customers as overall_share
    from {{ ref('segment_buyers') }} as buyers
    inner join {{ ref('segment_sizes') }} as sizes on buyers.segment = sizes.segment
)

select
    shares.segment,
    products.product_id,
    products.name,
    products.subclass,
    shares.segment_share,
    shares.overall_share,
    {{ rounded(excess_deviance('shares.segment_share', 'shares.overall_share')) }} as excess
from shares
inner join {{ ref('products') }} as products on shares.product_key = products.product_key
where products.withheld is null and shares.segment_share > shares.overall_share + 1e-12
qualify row_number() over (
    partition by shares.segment
    order by {{ rounded(excess_deviance('shares.segment_share', 'shares.overall_share')) }} desc, shares.product_key asc
) <= 5
