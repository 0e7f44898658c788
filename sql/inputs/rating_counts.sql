-- The ratings that were read, and the customer and product pairs that have one.
-- Grain: one row.
with pairs as (
    select max(abs(cells.rating)) as largest
    from {{ cells }} as cells
    where cells.customer_id is not null and cells.product_id is not null and cells.rating is not null
    group by cells.customer_id, cells.product_id
)

select
    (select count(*) from {{ cells }} as cells) as given,
    count(*) as pairs,
    max(pairs.largest) as largest
from pairs
