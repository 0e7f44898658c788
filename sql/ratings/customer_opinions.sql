-- What each neighbour who rated a wanted product made of it. Given pairs look their raters up.
-- A list wants all of its cluster's candidates, so there each neighbour's ratings are passed on.
-- Grain: customer, product, neighbour.
{{ config(view=true) }}
{% set is_list = wanted == 'unrated_candidates' %}
select
    {{ 'links' if is_list else 'targets' }}.customer_key,
    theirs.product_key,
    theirs.customer_key as neighbour_key,
    links.weight,
    theirs.residual
{% if is_list %}
from {{ ref('sorted_links') }} as links
inner join {{ ref('candidate_residuals') }} as theirs on links.neighbour_key = theirs.customer_key
{% else %}
from {{ ref('rating_targets') }} as targets
inner join {{ ref('cluster_residuals') }} as theirs on targets.meeting_key = theirs.meeting_key
-- A key without gaps, which for few customers the database can look up in an array.
inner join (
    select
        either_way.*,
        cast(either_way.customer_key as bigint) * {{ customer_count }} + either_way.neighbour_key as link_key
    from {{ ref('rating_links', side='customer') }} as either_way
) as links on cast(targets.customer_key as bigint) * {{ customer_count }} + theirs.customer_key = links.link_key
{% endif %}
