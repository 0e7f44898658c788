-- A group whose sales are not in the extract, for the whole window or for a week of it: under a quarter
-- as much of it shopped as of the other group. No list does that, and it would pass for an uplift.
-- Grain: week, group.
{{ config(message="
    The {name} has next to no sales {span}: {shoppers:,} of its {customers:,} customers shopped, against
    {other_share:.0%} of the others. Use the sales of all customers.
") }}
select shopping.*
from {{ ref('group_shoppers') }} as shopping
-- So many are missing that chance cannot have taken them.
where
    shopping.expected >= 4 * shopping.shoppers
    and shopping.expected - shopping.shoppers >= case when shopping.week = 0 and shopping.shoppers = 0 then 3 else 12 end
