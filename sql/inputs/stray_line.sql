-- The latest of the lines dated far after the others, for a message.
-- Grain: one row.
select
    cells.customer_id,
    cells.product_id,
    cells.date
from {{ cells }} as cells
where cells.date > {{ last | literal }}
order by cells.date desc, cells.customer_id asc, cells.product_id asc
limit 1
