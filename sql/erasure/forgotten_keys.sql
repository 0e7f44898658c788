-- The keys that one job gave the customers who are to be forgotten.
-- Grain: customer.
select
    customers.customer_key,
    customers.customer_id
from {{ stored }} as customers
inner join {{ ref('forgotten') }} as forgotten on customers.customer_id = forgotten.customer_id
