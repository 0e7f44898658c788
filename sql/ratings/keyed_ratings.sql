-- The ratings by key. `value` runs from 0 at the bottom of the scale to 1 at the top, so that no
-- later step depends on the scale. In an evaluation, each `fold` holds out its own random fifth.
-- Grain: customer, product.
select
    customers.customer_key,
    rated.product_key,
    {% if fold %}
    {{ draw("customers.customer_id || '/' || rated.product_id", 'fold ' ~ fold) }} % 5 = 0 as held_out,
    {% endif %}
    (ratings.rating - {{ lowest | literal }}) / {{ (highest - lowest) | literal }} as value
from {{ ref('input_ratings') }} as ratings
inner join {{ ref('customers') }} as customers on ratings.customer_id = customers.input_id
inner join {{ ref('rated_products') }} as rated on ratings.product_id = rated.input_id
