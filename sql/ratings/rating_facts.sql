-- The size and scale of the ratings, and the work of correlating everyone with everyone.
-- Grain: one row.
select
    ratings.rating_count,
    people.customer_count,
    goods.product_count,
    goods.unlisted_count,
    ratings.lowest,
    ratings.highest,
    {{ correlation_work('goods.meetings', 'people.customer_count') }} as unclustered_work
from (
    select
        count(*) as rating_count,
        min(given.rating) as lowest,
        max(given.rating) as highest
    from {{ ref('input_ratings') }} as given
) as ratings
cross join (select count(*) as customer_count from {{ ref('customers') }} as customers) as people
cross join (
    select
        count(*) as product_count,
        count(case when not rated.listed then 1 end) as unlisted_count,
        sum(cast(rated.raters as double) * (rated.raters - 1) / 2) as meetings
    from {{ ref('rated_products') }} as rated
) as goods
