-- The mean of all ratings, or the middle of the scale if there are none.
-- Grain: one row.
select coalesce({{ exact_sum('products.total', 22) }} / sum(products.raters), 0.5) as mean
from {{ ref('product_ratings') }} as products
