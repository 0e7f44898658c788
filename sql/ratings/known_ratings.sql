-- The ratings that a model may learn from.
-- Grain: customer, product.
{{ config(view=true) }}
select
    ratings.customer_key,
    ratings.product_key,
    ratings.value
from {{ ref('keyed_ratings') }} as ratings
{% if fold %}
where not ratings.held_out
{% endif %}
