-- The vectors of the customers outside the sample, in the dimensions that the sample has.
-- Grain: customer, dimension.
{{ config(view=true) }}
select
    vectors.customer_key,
    vectors.dimension,
    vectors.value
from {{ ref('rating_vectors') }} as vectors
where
    vectors.dimension in (select centres.dimension from {{ ref('cluster_directions') }} as centres)
    and not exists (
        select 1
        from {{ ref('sampled_clusters') }} as sampled
        where sampled.customer_key = vectors.customer_key
    )
