-- The vectors of the seeded sample that is clustered.
-- Grain: customer, dimension.
select
    vectors.customer_key,
    vectors.dimension,
    vectors.value
from {{ ref('rating_vectors') }} as vectors
inner join (
    {{ sample_customers(settings.ratings.cluster_sample, 'rating clusters', among=ref('rating_lengths')) }}
) as sampled on vectors.customer_key = sampled.customer_key
