-- The links of each cluster's candidates, with where in `cluster_residuals` their other end is.
-- Grain: cluster, product, neighbour.
select
    links.product_key,
    links.neighbour_key,
    links.weight,
    {{ pair('candidates.cluster', 'links.neighbour_key') }} as meeting_key
from {{ ref('rating_candidates') }} as candidates
inner join {{ ref('product_links') }} as links on candidates.product_key = links.product_key
