-- A prediction on the users' own scale for each pair asked about, in the order asked.
-- Grain: row of the pairs file.
select
    estimates.position,
    estimates.customer_id,
    estimates.product_id,
    least({{ highest | literal }}, greatest({{ lowest | literal }}, {{ on_scale('estimates.estimate') }}))
        as prediction,
    estimates.source
from {{ ref('rating_estimates') }} as estimates
