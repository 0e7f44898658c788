-- The terms of `product_key` for `customer_key`, worked out once for `blend_contributions`.
-- Grain: one row, or none if `blend` does not score the pair.
select terms.*
from {{ ref('blend_terms') }} as terms
