-- Each cluster's ratings of its candidates.
-- Grain: customer, product.
select
    residuals.customer_key,
    residuals.product_key,
    residuals.residual
from {{ ref('cluster_residuals') }} as residuals
inner join {{ ref('rating_candidates') }} as candidates on residuals.meeting_key = candidates.meeting_key
