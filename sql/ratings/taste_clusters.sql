-- Each customer's cluster by bisecting k-means. One who rated none of the clustered products
-- joins the first.
-- Grain: customer. Sarwar et al. (2002), section 3.1.
{% set has_others = customer_count > settings.ratings.cluster_sample %}
select
    customers.customer_key,
    customers.customer_id,
    coalesce(sampled.cluster, {{ 'others.cluster, ' if has_others else '' }}0) as cluster
from {{ ref('customers') }} as customers
left join {{ ref('sampled_clusters') }} as sampled on customers.customer_key = sampled.customer_key
{% if has_others %}
left join {{ ref('nearest_clusters') }} as others on customers.customer_key = others.customer_key
{% endif %}
