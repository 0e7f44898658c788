-- Every rated product. For lists it has the catalogue's key. One that the catalogue lacks is never
-- offered, but its ratings still say who is like whom, so it gets a key beyond the catalogue's.
-- Grain: product.
with rated as (
    select
        ratings.product_id,
        count(*) as raters,
        row_number() over (order by {{ bytewise('cast(ratings.product_id as varchar)') }}) as place
    from {{ ref('input_ratings') }} as ratings
    group by ratings.product_id
)

select
    cast(rated.product_id as varchar) as product_id,
    rated.product_id as input_id,
    rated.raters,
{% if wanted == 'unrated_candidates' %}
    cast(coalesce(products.product_key, catalogue.size + rated.place) as integer) as product_key,
    products.product_key is not null as listed
from rated
left join {{ ref('products') }} as products on rated.product_id = products.input_id
cross join (select count(*) as size from {{ ref('products') }} as counted) as catalogue
{% else %}
    cast(rated.place as integer) as product_key,
    true as listed
from rated
{% endif %}
