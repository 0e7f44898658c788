-- What each neighbour who rated a wanted product made of it. Given pairs look their raters up.
-- A list wants all of its cluster's candidates, so there each neighbour's ratings are passed on.
-- Grain: customer, product, neighbour.
{{ config(view=true) }}
{% set is_list = wanted == 'unrated_candidates' %}
select
    links.customer_key,
    theirs.product_key,
    links.neighbour_key,
    links.weight,
    theirs.residual
{% if is_list %}
from {{ ref('sorted_links') }} as links
inner join {{ ref('candidate_residuals') }} as theirs on links.neighbour_key = theirs.customer_key
{% else %}
from {{ ref('rating_targets') }} as targets
inner join {{ ref('cluster_residuals') }} as theirs on targets.meeting_key = theirs.meeting_key
inner join {{ ref('rating_links', side='customer') }} as links
    on {{ pair('targets.customer_key', 'theirs.customer_key') }} = {{ pair('links.customer_key', 'links.neighbour_key') }}
{% endif %}
