-- What each customer spent in all over the profile window. Those with no spend have no row.
-- Grain: customer.
select
    spend.customer_key,
    cast(sum(spend.spend) as double) as spend
from {{ ref('subclass_spend') }} as spend
group by spend.customer_key
