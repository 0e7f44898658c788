-- Each cluster's ratings of its candidates, in an order that keeps the sums over them together.
-- Grain: customer, product.
select
    residuals.customer_key,
    residuals.product_key,
    residuals.residual
from {{ ref('cluster_residuals') }} as residuals
inner join {{ ref('rating_candidates') }} as candidates on residuals.meeting_key = candidates.meeting_key
order by residuals.cluster, residuals.product_key
