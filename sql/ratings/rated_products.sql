-- Every rated product. One that the catalogue lacks is never offered, but its ratings still say who
-- is like whom, so it gets a key beyond the catalogue's.
-- Grain: product.
with rated as (
    select
        ratings.product_id,
        count(*) as raters
    from {{ ref('input_ratings') }} as ratings
    group by ratings.product_id
)

select
    cast(coalesce(
        products.product_key,
        catalogue.size + row_number() over (order by {{ bytewise('cast(rated.product_id as varchar)') }})
    ) as integer) as product_key,
    cast(rated.product_id as varchar) as product_id,
    rated.product_id as input_id,
    products.name,
    products.product_key is not null as listed,
    rated.raters
from rated
left join {{ ref('products') }} as products on rated.product_id = products.input_id
cross join (select count(*) as size from {{ ref('products') }} as counted) as catalogue
