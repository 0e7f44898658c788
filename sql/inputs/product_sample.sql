-- A few product ids, for a message.
-- Grain: product.
select distinct cells.product_id
from {{ cells }} as cells
where cells.product_id is not null
order by cells.product_id
limit 3
