-- What fills short lists, in the place of `popularity`: each product's mean rating as if five more
-- customers had given it the lowest, which keeps the little-known ones at the back.
-- Grain: product.
select
    products.product_key,
    products.raters,
    products.total / products.raters as mean,
    products.total / (products.raters + 5) as share
from {{ ref('product_ratings') }} as products
where products.raters >= {{ settings.ratings.min_raters or 1 }}
