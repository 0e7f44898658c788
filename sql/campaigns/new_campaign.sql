-- This run's row of the history table `campaigns`.
-- Grain: one row.
select
    {{ campaign | literal }} as campaign,
    {{ as_of | literal }} as as_of,
    {{ method | literal }} as method,
    {{ (settings.lists.control_share * 1.0) | literal }} as control_share,
    count(*) as customers,
    count(case when members.in_control then 1 end) as control_customers
from {{ ref('new_campaign_customers') }} as members
