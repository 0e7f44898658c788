-- Who is scored for what. As a table it is read by every thread, and both sides' many factors are
-- then looked up by a unique key, which is much cheaper than joining them on the taste group.
-- Grain: customer, product.
select
    customers.customer_key,
    products.product_key
from {{ ref('blend_customers') }} as customers
inner join {{ ref('scored_products') }} as products
    on customers.range_key = products.range_key and customers.taste_group = products.taste_group
