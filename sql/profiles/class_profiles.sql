-- Each customer's share of spending in a class, and the total of their vector there.
-- Grain: customer, class.
select
    interests.customer_key,
    interests.class_key,
    {{ exact_sum('interests.share', 50) }} as share,
    {{ exact_sum('interests.interest', 28) }} as interest
from {{ ref('interests') }} as interests
group by interests.customer_key, interests.class_key
