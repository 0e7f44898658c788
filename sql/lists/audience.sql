-- The customers who get a list, and the range that each may be offered. Range 0 is everything.
-- Grain: customer.
{{ config(view=true) }}
select
    customers.customer_key,
    0 as range_key
from {{ ref('customers') }} as customers
