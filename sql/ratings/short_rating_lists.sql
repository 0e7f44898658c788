-- How many customers got less than a full list.
-- Grain: one row.
select {{ customer_count }} - count(*) as customers
from {{ ref('rating_recommendations') }} as lists
where lists.rank = {{ settings.lists.top }}
