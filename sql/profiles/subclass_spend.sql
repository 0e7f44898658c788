-- What each customer spent in each subclass over the profile window.
-- Grain: customer, subclass. Lawrence et al. (2001), eq. 1.
select
    spend.customer_key,
    products.subclass_key,
    cast(sum(spend.amount) as decimal(18, 4)) as spend
from ({{ spend_lines(settings.profile.days) }}) as spend
inner join {{ ref('products') }} as products on spend.product_key = products.product_key
group by spend.customer_key, products.subclass_key
