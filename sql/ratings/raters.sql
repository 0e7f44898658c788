-- Everyone who has rated, in the place of `audience`. All are offered the whole range.
-- Grain: customer.
{{ config(view=true) }}
select
    customers.customer_key,
    0 as range_key
from {{ ref('customers') }} as customers
