-- For each short list, every best-seller that the caps could still admit. A customer blocked from
-- n best-sellers can reach no deeper than those with n or fewer others in their way.
-- Grain: customer, product.
{{ config(view=true) }}
with blocked_sellers as (
    select
        short.customer_key,
        count(distinct blocked.product_key) as depth
    from {{ ref('short_lists') }} as short
    inner join {{ ref('blocked') }} as blocked on short.customer_key = blocked.customer_key
    inner join {{ ref('best_sellers') }} as sellers
        on short.range_key = sellers.range_key and blocked.product_key = sellers.product_key
    group by short.customer_key
),

depths as (
    select
        short.customer_key,
        short.range_key,
        coalesce(blocked_sellers.depth, 0) as depth
    from {{ ref('short_lists') }} as short
    left join blocked_sellers on short.customer_key = blocked_sellers.customer_key
),

within_reach as (
    select
        reach.range_key,
        reach.depth,
        sellers.product_key,
        sellers.score
    from (select distinct depths.range_key, depths.depth from depths) as reach
    inner join {{ ref('best_sellers') }} as sellers
        on reach.range_key = sellers.range_key and reach.depth >= sellers.in_the_way
)

select
    depths.customer_key,
    within_reach.product_key,
    within_reach.score,
    within_reach.product_key as reason_key
from depths
inner join within_reach
    on depths.range_key = within_reach.range_key and depths.depth = within_reach.depth
where {{ not_blocked('depths.customer_key', 'within_reach.product_key') }}
