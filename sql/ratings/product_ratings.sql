-- Each product's raters, and their total. `popularity` is 1 for the most rated.
-- Grain: product.
select
    ratings.product_key,
    count(*) as raters,
    {{ exact_sum('ratings.value', 32) }} as total,
    row_number() over (order by count(*) desc, ratings.product_key asc) as popularity
from {{ ref('known_ratings') }} as ratings
group by ratings.product_key
