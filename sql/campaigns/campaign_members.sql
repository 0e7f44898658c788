-- The audience of the campaign that is being judged. `earlier_spend` is from before each customer's
-- first campaign, since any later spend holds some of the very effect that is being measured.
-- Grain: customer.
select
    recorded.customer_id,
    recorded.in_control,
    earliest.earlier_spend
from {{ ref('campaign_customers') }} as recorded
inner join ({{ one_campaign_each('asc') }}) as earliest on recorded.customer_id = earliest.customer_id
where recorded.campaign = {{ campaign | literal }}
