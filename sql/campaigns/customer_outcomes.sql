-- What each customer of the campaign went on to buy. Those who did not shop count, with zeros.
-- Grain: customer.
with totals as (
    select
        bought.customer_id,
        count(case when bought.was_listed then 1 end) as listed_products,
        sum(case when bought.was_listed then bought.spend end) as listed_spend,
        sum(bought.spend) as spend
    from {{ ref('purchases_since') }} as bought
    group by bought.customer_id
)

select
    members.customer_id,
    members.in_control,
    members.earlier_spend,
    cast(coalesce(totals.listed_products, 0) as double) as listed_products,
    cast(coalesce(totals.listed_spend, 0) as double) as listed_spend,
    cast(coalesce(totals.spend, 0) as double) as spend
from {{ ref('campaign_members') }} as members
left join totals on members.customer_id = totals.customer_id
