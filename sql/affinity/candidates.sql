-- For each pool and subclass, the segment's best-sellers and the new products. Each has a bit,
-- the lowest for the most popular, so one number can say which a customer is blocked from.
-- Grain: pool, product. Lawrence et al. (2001), sections 4.2 and 5.2.
{{ config(keep=true) }}
with pools as (
    select distinct
        customers.pool_key,
        customers.range_key,
        customers.segment
    from {{ ref('customer_pools') }} as customers
),

selling as (
    select
        pools.pool_key,
        offers.product_key,
        offers.class_key,
        offers.subclass_key,
        offers.rho,
        buyers.buyers
    from pools
    inner join {{ ref('segment_buyers') }} as buyers on pools.segment = buyers.segment
    inner join {{ ref('offers') }} as offers
        on pools.range_key = offers.range_key and buyers.product_key = offers.product_key
    qualify row_number() over (
        partition by pools.pool_key, offers.subclass_key
        order by buyers.buyers desc, offers.product_key asc
    ) <= {{ settings.candidates.per_subclass }}
),

introduced as (
    select
        pools.pool_key,
        offers.product_key,
        offers.class_key,
        offers.subclass_key,
        offers.rho,
        0 as buyers
    from pools
    inner join {{ ref('offers') }} as offers on pools.range_key = offers.range_key
    where
        offers.is_new
        and not exists (
            select 1
            from selling
            where selling.pool_key = pools.pool_key and selling.product_key = offers.product_key
        )
),

numbered as (
    select
        pooled.*,
        cast(row_number() over (
            partition by pooled.pool_key, pooled.subclass_key
            order by pooled.buyers desc, case when pooled.buyers = 0 then pooled.rho end desc, pooled.product_key asc
        ) - 1 as integer) as slot
    from (select selling.* from selling union all select introduced.* from introduced) as pooled
)

select
    numbered.pool_key,
    numbered.product_key,
    numbered.class_key,
    numbered.subclass_key,
    numbered.rho,
    cast(1 as bigint) << numbered.slot as slot_bit
from numbered
where numbered.slot < 63
