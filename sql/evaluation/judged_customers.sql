-- The customers who are judged, because they made a purchase of the kind that a method predicts.
-- Grain: customer, kind of truth.
select
    later.customer_key,
    later.truth,
    count(*) as purchases
from {{ ref('later_purchases') }} as later
group by later.customer_key, later.truth
