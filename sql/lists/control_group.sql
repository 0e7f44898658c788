-- The customers whose lists are not delivered. The draw depends on the id and the seed alone, so
-- the group is the same every week, and a larger share only adds to it.
-- Grain: customer.
{{ config(keep=true) }}
select
    customers.customer_key,
    customers.customer_id
from {{ ref('audience') }} as audience
inner join {{ ref('customers') }} as customers on audience.customer_key = customers.customer_key
where {{ draw('customers.customer_id', 'control') }} < {{ (settings.lists.control_share * 2 ** 28) | int }}
