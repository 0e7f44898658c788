-- A group whose sales are not in the extract: none of it shopped, or under a tenth as much of it as
-- of the other group. No list does that, and the difference would pass for an uplift.
-- Grain: group.
{{ config(message="
    The {name} has next to no sales from {first_day} to {end}: {shoppers:,} of its {customers:,}
    customers shopped, against {other_share:.0%} of the others. Use the sales of all customers.
") }}
with shopping as (
    select
        outcomes.in_control,
        count(*) as customers,
        count(case when outcomes.spend > 0 then 1 end) as shoppers
    from {{ ref('customer_outcomes') }} as outcomes
    group by outcomes.in_control
)

select
    case when own.in_control then 'control group' else 'group that was sent lists' end as name,
    own.customers,
    own.shoppers,
    other.shoppers / other.customers as other_share
from shopping as own
inner join shopping as other on own.in_control <> other.in_control
-- With none, at least three shoppers must be missing, and with some, ten for each.
where own.customers * other.shoppers / other.customers >= greatest(10 * own.shoppers, 3)
