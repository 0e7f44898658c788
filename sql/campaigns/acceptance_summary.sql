-- What the customers who were sent lists took from them. `revenue_share` is the part of their spend
-- that went to listed products, and `revenue_boost` is the same spend over all the rest.
-- Grain: one row. Lawrence et al. (2001), sections 5.2 and 5.3.
{{ config(keep=true) }}
with orders as (
    select max(case when bought.was_listed then 1 else 0 end) as accepting
    from {{ ref('sales_since') }} as sales
    inner join {{ ref('purchases_since') }} as bought
        on sales.customer_id = bought.customer_id and sales.product_id = bought.product_id
    where sales.amount > 0 and not bought.in_control
    group by sales.customer_id, sales.order_id
),

members as (
    select
        count(*) as customers,
        count(case when members.in_control then 1 end) as control_customers
    from {{ ref('campaign_members') }} as members
),

order_counts as (
    select
        count(*) as orders,
        count(case when orders.accepting = 1 then 1 end) as accepting
    from orders
),

offer_counts as (
    select
        {% for level in ['subclass', 'class'] %}
        count(case when offers.new_{{ level }} then 1 end) as offered_new_{{ level }},
        count(case when offers.new_{{ level }} and offers.accepted then 1 end) as accepted_new_{{ level }},
        {% endfor %}
        count(*) as offered,
        count(offers.spend) as accepted
    from {{ ref('offer_outcomes') }} as offers
),

takings as (
    select
        cast(coalesce(sum(bought.spend), 0) as double) as revenue,
        cast(coalesce(sum(case when bought.was_listed then bought.spend end), 0) as double) as accepted
    from {{ ref('purchases_since') }} as bought
    where not bought.in_control
)

select
    recorded.campaign,
    recorded.method,
    {{ first_day | literal }} as first_day,
    cast({{ last_day | literal }} as date) as last_day,
    members.customers,
    members.control_customers,
    order_counts.orders,
    order_counts.accepting as orders_accepting,
    cast(order_counts.accepting as double) / nullif(order_counts.orders, 0) as order_share,
    offer_counts.offered,
    offer_counts.accepted,
    cast(offer_counts.accepted as double) / nullif(offer_counts.offered, 0) as acceptance_rate,
    {% for rows in ['accepted', 'offered'] %}
    {% for level in ['subclass', 'class'] %}
    cast(offer_counts.{{ rows }}_new_{{ level }} as double) / nullif(offer_counts.{{ rows }}, 0)
        as {{ rows }}_new_{{ level }}_share,
    {% endfor %}
    {% endfor %}
    takings.revenue,
    takings.accepted as accepted_revenue,
    takings.accepted / nullif(takings.revenue - takings.accepted, 0) as revenue_boost,
    takings.accepted / nullif(takings.revenue, 0) as revenue_share,
    cast({{ caveat | literal }} as varchar) as caveat
from {{ ref('campaigns') }} as recorded
cross join members
cross join order_counts
cross join offer_counts
cross join takings
where recorded.campaign = {{ campaign | literal }}
