-- The residuals by cluster. Two ratings meet if they are of one product and in one cluster.
-- The order keeps each customer's pairs together, which makes them several times cheaper to group.
-- Grain: customer, product.
select
    members.cluster,
    residuals.customer_key,
    residuals.product_key,
    {{ pair('members.cluster', 'residuals.product_key') }} as meeting_key,
    residuals.residual
from {{ ref('rating_residuals') }} as residuals
inner join {{ ref('rating_clusters') }} as members on residuals.customer_key = members.customer_key
order by members.cluster, residuals.customer_key
