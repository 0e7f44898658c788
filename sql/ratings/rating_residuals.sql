-- How far each rating lies above what its customer's level, and for `damped` its product's bias,
-- would lead one to expect.
-- Grain: customer, product.
{{ config(view=true) }}
select
    ratings.customer_key,
    ratings.product_key,
    ratings.value - customers.level{{ ' - products.bias' if predictor == 'damped' else '' }} as residual
from {{ ref('known_ratings') }} as ratings
inner join {{ ref('customer_levels') }} as customers on ratings.customer_key = customers.customer_key
{% if predictor == 'damped' %}
inner join {{ ref('product_biases') }} as products on ratings.product_key = products.product_key
{% endif %}
