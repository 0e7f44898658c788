-- The pairs to predict, with a key for each id that has ratings.
-- Grain: row of the pairs file.
select
    pairs.position,
    pairs.customer_id,
    pairs.product_id,
    customers.customer_key,
    rated.product_key
from {{ ref('input_pairs') }} as pairs
left join {{ ref('customers') }} as customers on pairs.customer_id = customers.customer_id
left join {{ ref('rated_products') }} as rated on pairs.product_id = rated.product_id
