-- The Euclidean length of each customer's vector.
-- Grain: customer. Lawrence et al. (2001), the denominator of eq. 7.
{{ config(view=true) }}
select
    interests.customer_key,
    sqrt({{ exact_sum('interests.interest * interests.interest', 24) }}) as norm
from {{ ref('interests') }} as interests
group by interests.customer_key
