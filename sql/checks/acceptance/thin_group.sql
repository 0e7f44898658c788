-- A group of which far fewer shopped than of the other, which lists seldom bring about.
-- Grain: group.
{{ config(stops=false, message="
    Only {shoppers:,} of the {customers:,} in the {name} shopped, against {other_share:.0%} of the others.
    If some of their sales are missing, the uplift is false.
") }}
select shopping.*
from {{ ref('group_shoppers') }} as shopping
where shopping.week = 0 and shopping.shoppers < least(0.7 * shopping.expected, shopping.expected - 4 * sqrt(shopping.expected))
