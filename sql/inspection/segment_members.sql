-- The segment of each customer, by id. One with no spend in the profile window has none.
-- Grain: customer.
{{ config(view=true) }}
select
    customers.customer_id,
    segments.segment
from {{ ref('customers') }} as customers
left join {{ ref('customer_segments') }} as segments on customers.customer_key = segments.customer_key
