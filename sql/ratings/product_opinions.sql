-- What the customer made of each product that is linked to a wanted one.
-- Grain: customer, product, neighbouring product.
{{ config(view=true) }}
select
    own.customer_key,
    links.product_key,
    links.neighbour_key,
    links.weight,
    own.residual
{% if wanted == 'unrated_candidates' %}
from {{ ref('cluster_residuals') }} as own
inner join {{ ref('candidate_links') }} as links on own.meeting_key = links.meeting_key
{% else %}
{% set everyone = {'clusters': 1} if classical else {} %}
from {{ ref('rating_targets', **everyone) }} as targets
inner join {{ ref('product_links') }} as links on targets.product_key = links.product_key
inner join {{ ref('cluster_residuals', **everyone) }} as own
    on {{ pair('targets.customer_key', 'links.neighbour_key') }} = {{ pair('own.customer_key', 'own.product_key') }}
{% endif %}
