{# Each customer's record in their first campaign ('asc') or their latest ('desc'). #}
{% macro one_campaign_each(direction) -%}
select
    members.customer_id,
    members.in_control,
    members.earlier_spend,
    campaigns.control_share
from {{ ref('campaign_customers') }} as members
inner join {{ ref('campaigns') }} as campaigns on members.campaign = campaigns.campaign
qualify row_number() over (
    partition by members.customer_id
    order by campaigns.as_of {{ direction }}, {{ bytewise('campaigns.campaign') }} {{ direction }}
) = 1
{%- endmacro %}
