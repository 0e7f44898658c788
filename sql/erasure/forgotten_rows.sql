-- How many rows one stored table holds of each customer who is to be forgotten.
-- Grain: customer.
select
    wanted.customer_id,
    count(*) as row_count
from {{ stored }} as stored
inner join {{ wanted }} as wanted on stored.{{ column }} = wanted.{{ column }}
group by wanted.customer_id
