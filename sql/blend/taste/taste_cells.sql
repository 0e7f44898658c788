-- The sample's purchases, as the matrix that taste factors are fitted to.
-- Grain: customer, product.
select
    purchases.customer_key,
    purchases.product_key,
    {{ purchase_weight('purchases') }} as weight
from {{ ref('purchases') }} as purchases
inner join {{ ref('blend_sample') }} as sampled on purchases.customer_key = sampled.customer_key
inner join {{ ref('taste_products') }} as products on purchases.product_key = products.product_key
