-- The customers that numpy learns from: a seeded draw of 3,000, or of as many more as it takes to
-- hold 300,000 purchases.
-- Grain: customer.
{% set drawn = 'over (order by ' ~ draw('customers.customer_id', 'blend') ~ ', customers.customer_key rows unbounded preceding)' %}
with drawn as (
    select
        activity.customer_key,
        count(*) {{ drawn }} as place,
        sum(activity.products) {{ drawn }} as purchases
    from {{ ref('customer_activity', weeks_back=0) }} as activity
    inner join {{ ref('customers') }} as customers on activity.customer_key = customers.customer_key
)

select
    drawn.customer_key,
    drawn.place
from drawn
where drawn.place <= 3000 or drawn.purchases <= 300000
