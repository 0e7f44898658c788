-- How many lists each product is on.
-- Grain: product.
select
    lists.product_id,
    lists.name,
    lists.subclass,
    count(*) as lists
from {{ ref('recommendations') }} as lists
group by lists.product_id, lists.name, lists.subclass
