-- The residuals that products are correlated on: those of the most rated products, from as many
-- customers, in a seeded order, as the work allows. Two ratings meet if one customer gave both.
-- Grain: customer, product.
{% set common = 'select products.product_key from ' ~ ref('product_ratings') ~ ' as products'
    ~ ' where products.popularity <= ' ~ settings.ratings.linked_products %}
with costs as (
    select
        ratings.customer_key,
        count(*) * (count(*) - 1) as twice_meetings
    from {{ ref('known_ratings') }} as ratings
    where ratings.product_key in ({{ common }})
    group by ratings.customer_key
),

drawn as (
    select
        costs.customer_key,
        sum(costs.twice_meetings) over (
            order by {{ draw('customers.customer_id', 'product links') }}, costs.customer_key
            rows between unbounded preceding and current row
        ) - costs.twice_meetings as spent
    from costs
    inner join {{ ref('customers') }} as customers on costs.customer_key = customers.customer_key
)

select
    residuals.customer_key as meeting_key,
    residuals.product_key,
    residuals.residual
from {{ ref('rating_residuals') }} as residuals
inner join drawn on residuals.customer_key = drawn.customer_key
where drawn.spent < {{ 2 * budget }} and residuals.product_key in ({{ common }})
order by residuals.product_key
