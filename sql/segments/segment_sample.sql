-- The vectors of the seeded sample that segments are fitted on.
-- Grain: customer, dimension.
select
    sampled.position,
    vectors.dimension,
    vectors.value
from {{ ref('class_vectors') }} as vectors
inner join (
    {{ sample_customers(settings.segments.sample, 'segments', among=ref('customer_spend')) }}
) as sampled on vectors.customer_key = sampled.customer_key
