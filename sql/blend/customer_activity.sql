-- How many different products each customer has bought, and how long ago they last bought any.
-- Grain: customer.
select
    purchases.customer_key,
    count(*) as products,
    min(purchases.last_age) as last_age
from {{ ref('purchases') }} as purchases
group by purchases.customer_key
