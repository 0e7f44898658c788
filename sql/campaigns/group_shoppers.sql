-- How many of each group shopped, and how many the other group's share would lead one to expect.
-- Week 0 is the whole window.
-- Grain: week, group. No rows without both groups.
with visits as (
    select distinct
        sales.customer_id,
        sales.week
    from {{ ref('sales_since') }} as sales
    where sales.amount > 0
),

counted as (
    select
        weeks.week,
        members.in_control,
        count(distinct members.customer_id) as customers,
        count(distinct case when weeks.week in (0, visits.week) then visits.customer_id end) as shoppers
    from {{ ref('campaign_members') }} as members
    left join visits on members.customer_id = visits.customer_id
    cross join (select distinct visits.week from visits where visits.week <= 13 union all select 0 as week) as weeks
    group by weeks.week, members.in_control
)

select
    own.week,
    case when own.week = 0 then 'since the campaign' else 'in week ' || cast(own.week as varchar) end as span,
    case when own.in_control then 'control group' else 'group that was sent lists' end as name,
    own.customers,
    own.shoppers,
    other.shoppers / other.customers as other_share,
    own.customers * other.shoppers / other.customers as expected
from counted as own
inner join counted as other on own.week = other.week and own.in_control <> other.in_control
