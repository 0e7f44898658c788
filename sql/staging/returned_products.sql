-- The products that a customer has ever returned, whose spend must be netted.
-- Grain: customer, product.
select distinct
    lines.customer_key,
    lines.product_key
from {{ ref('lines') }} as lines
where lines.amount < 0
