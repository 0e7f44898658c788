-- The ratings of the most rated products, on a scale from 1 to 5, where 0 can stand for unrated.
-- Grain: customer, dimension.
{{ config(view=true) }}
select
    ratings.customer_key,
    cast(products.popularity - 1 as integer) as dimension,
    1 + 4 * ratings.value as stars
from {{ ref('known_ratings') }} as ratings
inner join {{ ref('product_ratings') }} as products on ratings.product_key = products.product_key
where products.popularity <= {{ settings.ratings.cluster_products }}
