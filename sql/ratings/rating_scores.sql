-- The estimates as scores for the caps. They are not clipped at the top, where many would tie.
-- `pearson` trusts one neighbour as much as a hundred, so it must have a quorum of them.
-- `reason_key` packs the number of neighbours and the product that the customer liked.
-- Grain: customer, product.
{{ config(view=true) }}
select
    estimates.customer_key,
    estimates.product_key,
    {{ rounded('greatest(estimates.estimate, 0) * estimates.rho') }} as score,
    {{ pair('estimates.neighbours', 'estimates.liked_key') }} as reason_key
from {{ ref('rating_estimates') }} as estimates
{% if predictor == 'pearson' %}
where estimates.neighbours >= estimates.quorum
{% endif %}
