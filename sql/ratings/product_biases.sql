-- How far each product's ratings lie above the overall mean. `damped` pulls this toward zero.
-- Grain: product.
{% set pull = settings.ratings.product_regularisation if predictor == 'damped' else 0 %}
select
    products.product_key,
    (products.total - products.raters * overall.mean) / (products.raters + {{ pull | literal }}) as bias
from {{ ref('product_ratings') }} as products
cross join {{ ref('overall_rating') }} as overall
