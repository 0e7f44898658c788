-- This run's rows of the history table `campaign_customers`: the whole audience, with their group
-- and their spend over the profile window, which sharpens the uplift.
-- Grain: customer.
with totals as (
    select
        spend.customer_key,
        cast(sum(spend.amount) as double) as spend
    from ({{ spend_lines(settings.profile.days) }}) as spend
    group by spend.customer_key
)

select
    {{ campaign | literal }} as campaign,
    customers.customer_id,
    control.customer_key is not null as in_control,
    coalesce(totals.spend, 0) as earlier_spend
from {{ ref('audience') }} as audience
inner join {{ ref('customers') }} as customers on audience.customer_key = customers.customer_key
left join {{ ref('control_group') }} as control on audience.customer_key = control.customer_key
left join totals on audience.customer_key = totals.customer_key
