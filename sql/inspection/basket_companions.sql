-- The products that share a sampled basket with one product: in how many of its baskets, and in
-- what share of all baskets. One customer's habit is no pattern, so a pair needs two customers.
-- Grain: product.
with contents as (
    select distinct
        sampled.customer_key,
        sampled.trip,
        sampled.basket_id,
        sampled.product_key
    from {{ ref('basket_sample') }} as sampled
),

baskets as (
    select distinct
        contents.customer_key,
        contents.trip,
        contents.basket_id
    from contents
),

counted as (
    select
        contents.product_key,
        count(*) as anywhere,
        count(own.product_key) as together,
        count(distinct own.customer_key) as customers
    from contents
    left join contents as own
        on
            own.product_key = {{ product_key }}
            and contents.customer_key = own.customer_key
            and contents.trip is not distinct from own.trip
            and contents.basket_id is not distinct from own.basket_id
    group by contents.product_key
)

select
    counted.product_key,
    counted.together,
    cast(counted.anywhere as double) / everyone.baskets as usual_share
from counted
cross join (select count(*) as baskets from baskets) as everyone
where counted.customers >= 2
