-- Each product's most correlated products.
-- Grain: product, neighbour.
with ranked as (
    select
        links.product_key,
        links.neighbour_key,
        links.weight,
        row_number() over (
            partition by links.product_key
            order by {{ rounded('links.weight') }} desc, links.neighbour_key asc
        ) as place
    from {{ ref('rating_links', side='product') }} as links
)

select
    ranked.product_key,
    ranked.neighbour_key,
    ranked.weight
from ranked
where ranked.place <= {{ settings.ratings.product_neighbours }}
