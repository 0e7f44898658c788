-- How many products each customer has bought of the candidates' brands.
-- Grain: customer, brand within class.
select
    purchases.customer_key,
    brands.brand_key,
    cast(count(*) as integer) as products
from {{ ref('purchases') }} as purchases
inner join {{ ref('product_brands') }} as brands on purchases.product_key = brands.product_key
where brands.brand_key in (select scored.brand_key from {{ ref('scored_products') }} as scored)
group by purchases.customer_key, brands.brand_key
