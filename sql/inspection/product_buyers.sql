-- The customers who ever paid for one product.
-- Grain: customer.
select distinct lines.customer_key
from {{ ref('lines') }} as lines
where lines.product_key = {{ product_key }} and lines.amount > 0
