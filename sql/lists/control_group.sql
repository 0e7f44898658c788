-- The customers whose lists are not delivered. A newcomer is drawn by their id. Anyone who has been
-- in a campaign stays in the group that they had in their latest, unless the share has since changed:
-- a larger share only adds to the control group, and a smaller one only takes from it.
-- Grain: customer.
{% set share = settings.lists.control_share | literal %}
{{ config(keep=true) }}
with drawn as (
    select
        customers.customer_key,
        customers.customer_id,
        {{ draw('customers.customer_id', 'control', control_seed | default(none)) }} / {{ (2.0 ** 28) | literal }} as draw
    from {{ ref('audience') }} as audience
    inner join {{ ref('customers') }} as customers on audience.customer_key = customers.customer_key
)

select
    drawn.customer_key,
    drawn.customer_id
from drawn
{% if has_history | default(false) and settings.lists.control_share %}
left join ({{ one_campaign_each('desc') }}) as latest on drawn.customer_id = latest.customer_id
where
    case
        when latest.in_control then {{ share }} >= latest.control_share or drawn.draw < {{ share }}
        else drawn.draw >= coalesce(latest.control_share, 0) and drawn.draw < {{ share }}
    end
{% else %}
where drawn.draw < {{ share }}
{% endif %}
