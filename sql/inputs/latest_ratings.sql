-- Each customer's latest rating of a product.
-- Grain: customer, product.
select
    given.customer_id,
    given.product_id,
    {{ 'arg_max(given.rating, given.date)' if 'date' in columns else 'last(given.rating)' }} as rating
from {{ ref('given_ratings') }} as given
group by given.customer_id, given.product_id
