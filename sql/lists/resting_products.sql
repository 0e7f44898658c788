-- The products that the campaigns within `lists.rest_weeks` listed for each customer. They rest
-- for the control group too, so that both groups' lists are made in the same way.
-- Grain: customer, product, campaign.
{% if 'resting' in restrictions | default([]) %}
{{ config(keep=true) }}
select
    customers.customer_key,
    products.product_key,
    listed.campaign,
    listed.as_of as offered_on
from {{ ref('campaign_lists') }} as listed
inner join {{ ref('customers') }} as customers on listed.customer_id = customers.customer_id
inner join {{ ref('products') }} as products on listed.product_id = products.product_id
where listed.campaign in ({{ recent_campaigns | literal }})
{% else %}
select
    0 as customer_key,
    0 as product_key,
    cast(null as varchar) as campaign,
    cast(null as date) as offered_on
where false
{% endif %}
