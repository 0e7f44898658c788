-- The length of each customer's rating vector.
-- Grain: customer.
select
    cells.customer_key,
    sqrt({{ exact_sum('cells.stars * cells.stars') }}) as length
from {{ ref('rating_coordinates') }} as cells
group by cells.customer_key
