-- The offers to customers who accepted at least one, which are the ones that the paper compares.
-- Grain: customer, product. Lawrence et al. (2001), section 5.4.
select
    offers.customer_id,
    offers.source,
    offers.score,
    offers.accepted
from {{ ref('offer_outcomes') }} as offers
where offers.customer_id in (
    select taken.customer_id from {{ ref('offer_outcomes') }} as taken where taken.accepted
)
