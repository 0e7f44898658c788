-- The pairs that neighbours might speak for, with where in `cluster_residuals` to look.
-- Grain: customer, product.
select distinct
    pairs.customer_key,
    pairs.product_key,
    {{ pair('members.cluster', 'pairs.product_key') }} as meeting_key
from {{ ref(wanted) }} as pairs
inner join {{ ref('rating_clusters') }} as members on pairs.customer_key = members.customer_key
where pairs.product_key is not null
