-- The ratings that an evaluation hides and then predicts.
-- Grain: customer, product.
{{ config(view=true) }}
select
    ratings.customer_key,
    ratings.product_key,
    ratings.value
from {{ ref('keyed_ratings') }} as ratings
where ratings.held_out
