-- The candidates of each customer's cluster that they have not rated.
-- Grain: customer, product.
select
    members.customer_key,
    candidates.product_key,
    candidates.quorum,
    candidates.rho
from {{ ref('rating_clusters') }} as members
inner join {{ ref('rating_candidates') }} as candidates on members.cluster = candidates.cluster
where not exists (
    select 1
    from {{ ref('candidate_residuals') }} as rated
    where rated.customer_key = members.customer_key and rated.product_key = candidates.product_key
)
