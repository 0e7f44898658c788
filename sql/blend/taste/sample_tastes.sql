-- The tastes that are clustered.
-- Grain: customer.
select tastes.*
from {{ ref('customer_tastes') }} as tastes
inner join {{ ref('blend_sample') }} as sampled on tastes.customer_key = sampled.customer_key
where sampled.place <= 3000
