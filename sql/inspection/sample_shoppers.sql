-- A seeded few of the customers who have recent spend and a delivered list.
-- Grain: customer.
with served as (
    select customers.customer_key
    from {{ ref('customers') }} as customers
    inner join {{ ref('customer_segments') }} as segments on customers.customer_key = segments.customer_key
    inner join {{ ref('recommendations') }} as lists on customers.customer_id = lists.customer_id
    where lists.rank = 1
)

select
    customers.customer_key,
    customers.customer_id,
    segments.segment
from ({{ sample_customers(size, 'report', among='served') }}) as sampled
inner join {{ ref('customers') }} as customers on sampled.customer_key = customers.customer_key
inner join {{ ref('customer_segments') }} as segments on sampled.customer_key = segments.customer_key
