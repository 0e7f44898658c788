-- Other campaigns that sent lists to this one's control group while it was being compared.
-- Grain: campaign.
{{ config(stops=false, message="
    The campaign {campaign} of {as_of} sent lists to {customers:,} of the control group, so the
    uplift is understated.
") }}
select
    campaigns.as_of,
    campaigns.campaign,
    count(*) as customers
from {{ ref('campaign_members') }} as members
inner join {{ ref('campaign_customers') }} as others on members.customer_id = others.customer_id
inner join {{ ref('campaigns') }} as campaigns on others.campaign = campaigns.campaign
where
    members.in_control
    and not others.in_control
    and campaigns.as_of < {{ as_of | literal }}
    and date_diff('day', campaigns.as_of, {{ first_day | literal }}) < {{ (as_of - first_day).days }}
group by campaigns.as_of, campaigns.campaign
