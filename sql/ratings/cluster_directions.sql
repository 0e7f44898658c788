-- The unit-length mean of each cluster's sampled vectors.
-- Grain: cluster, dimension.
with totals as (
    select
        members.cluster,
        vectors.dimension,
        cast(sum(vectors.value) as double) as total
    from {{ ref('rating_sample') }} as vectors
    inner join {{ ref('sampled_clusters') }} as members on vectors.customer_key = members.customer_key
    group by members.cluster, vectors.dimension
),

lengths as (
    select
        totals.cluster,
        sqrt({{ exact_sum('totals.total * totals.total', -12) }}) as length
    from totals
    group by totals.cluster
)

select
    totals.cluster,
    totals.dimension,
    floor(totals.total / lengths.length * 65536 + 0.5) as value
from totals
inner join lengths on totals.cluster = lengths.cluster
