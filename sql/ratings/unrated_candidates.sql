-- The candidates of each customer's cluster that they have not rated.
-- Grain: customer, product.
select
    members.customer_key,
    candidates.product_key,
    candidates.quorum,
    candidates.rho
from {{ ref('rating_clusters') }} as members
inner join {{ ref('rating_candidates') }} as candidates on members.cluster = candidates.cluster
anti join {{ ref('candidate_residuals') }} as rated
    on members.customer_key = rated.customer_key and candidates.product_key = rated.product_key
