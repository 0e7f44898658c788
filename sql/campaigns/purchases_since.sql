-- What the campaign's customers bought from its date on, with returns netted, and whether it was on
-- their list. A net of zero or less is no purchase.
-- Grain: customer, product.
with netted as (
    select
        sales.customer_id,
        sales.product_id,
        sum(sales.amount) as spend
    from {{ ref('sales_since') }} as sales
    group by sales.customer_id, sales.product_id
    having sum(sales.amount) > 0
)

select
    netted.customer_id,
    netted.product_id,
    netted.spend,
    members.in_control,
    listed.product_id is not null as was_listed
from netted
inner join {{ ref('campaign_members') }} as members on netted.customer_id = members.customer_id
left join {{ ref('campaign_offers') }} as listed
    on netted.customer_id = listed.customer_id and netted.product_id = listed.product_id
