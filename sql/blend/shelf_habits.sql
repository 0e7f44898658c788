-- What each customer has bought in the subclasses of the candidates.
-- Grain: customer, subclass.
select
    purchases.customer_key,
    products.subclass_key,
    cast(count(*) as integer) as products,
    min(purchases.last_age) as last_age
from {{ ref('purchases') }} as purchases
inner join {{ ref('products') }} as products on purchases.product_key = products.product_key
where products.subclass_key in (select scored.subclass_key from {{ ref('scored_products') }} as scored)
group by purchases.customer_key, products.subclass_key
