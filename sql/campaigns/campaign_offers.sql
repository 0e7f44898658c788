-- The lists of the campaign that is being judged, the control group's included.
-- Grain: customer, product.
{{ config(view=true) }}
select recorded.*
from {{ ref('campaign_lists') }} as recorded
where recorded.campaign = {{ campaign | literal }}
