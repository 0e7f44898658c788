-- The candidates' subclasses that each customer has bought from.
-- Grain: customer, subclass.
select distinct
    purchases.customer_key,
    products.subclass_key
from {{ ref('purchases') }} as purchases
inner join {{ ref('products') }} as products on purchases.product_key = products.product_key
where products.subclass_key in (select scored.subclass_key from {{ ref('scored_products') }} as scored)
