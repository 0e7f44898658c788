-- The audience of the campaign that is being judged.
-- Grain: customer.
{{ config(view=true) }}
select
    recorded.customer_id,
    recorded.in_control,
    recorded.earlier_spend
from {{ ref('campaign_customers') }} as recorded
where recorded.campaign = {{ campaign | literal }}
