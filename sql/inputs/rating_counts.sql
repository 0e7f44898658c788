-- The ratings that were read, those with both ids and a rating, and the pairs that those are for.
-- Grain: one row.
with pairs as (
    select count(*) as ratings
    from {{ cells }} as cells
    where cells.customer_id is not null and cells.product_id is not null and cells.rating is not null
    group by cells.customer_id, cells.product_id
)

select
    (select count(*) from {{ cells }} as cells) as given,
    coalesce(sum(pairs.ratings), 0) as complete,
    count(*) as pairs
from pairs
