-- Classical user-kNN, held to the clustered run's neighbour counts: a customer whose cluster has k
-- other members hears the product's k most correlated raters, from whichever cluster.
-- Grain: customer, product, neighbour. Sarwar et al. (2002), section 4.3.
{{ config(view=true) }}
with ranked as (
    select
        opinions.*,
        row_number() over (
            partition by opinions.customer_key, opinions.product_key
            order by {{ rounded('opinions.weight') }} desc, opinions.neighbour_key asc
        ) as place
    from {{ ref('customer_opinions', clusters=1) }} as opinions
)

select
    ranked.customer_key,
    ranked.product_key,
    ranked.neighbour_key,
    ranked.weight,
    ranked.residual
from ranked
inner join {{ ref('rating_clusters') }} as members on ranked.customer_key = members.customer_key
inner join {{ ref('cluster_sizes') }} as sizes on members.cluster = sizes.cluster
where ranked.place < sizes.size
