-- Each delivered offer, and whether the customer bought the product.
-- Grain: customer, product.
select
    listed.customer_id,
    listed.source,
    listed.score,
    listed.class,
    listed.new_subclass,
    listed.new_class,
    bought.spend,
    bought.spend is not null as accepted
from {{ ref('campaign_offers') }} as listed
inner join {{ ref('campaign_members') }} as members on listed.customer_id = members.customer_id
left join {{ ref('purchases_since') }} as bought
    on listed.customer_id = bought.customer_id and listed.product_id = bought.product_id
where not members.in_control
