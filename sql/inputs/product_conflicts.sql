-- The first product that has two values at one level of the taxonomy, and how many have.
-- Grain: at most one row.
select
    cells.product_id,
    min(cells.{{ level }}) as one,
    max(cells.{{ level }}) as other,
    count(*) over () as products
from {{ cells }} as cells
where cells.product_id is not null
group by cells.product_id
having min(cells.{{ level }}) != max(cells.{{ level }})
order by cells.product_id
limit 1
