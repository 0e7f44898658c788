-- How many of their range's best-sellers each customer with a short list is blocked from.
-- Grain: customer.
with blocked_sellers as (
    select
        short.customer_key,
        count(distinct blocked.product_key) as depth
    from {{ ref('short_lists') }} as short
    inner join {{ ref('blocked') }} as blocked on short.customer_key = blocked.customer_key
    inner join {{ ref('best_sellers') }} as sellers
        on short.range_key = sellers.range_key and blocked.product_key = sellers.product_key
    group by short.customer_key
)

select
    short.customer_key,
    short.range_key,
    coalesce(blocked_sellers.depth, 0) as depth
from {{ ref('short_lists') }} as short
left join blocked_sellers on short.customer_key = blocked_sellers.customer_key
