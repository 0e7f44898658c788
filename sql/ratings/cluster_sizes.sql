-- The number of customers in each cluster.
-- Grain: cluster.
select
    members.cluster,
    count(*) as size
from {{ ref('rating_clusters') }} as members
group by members.cluster
