-- The customers' links, in an order that lets a list's sums be finished one cluster at a time.
-- Grain: customer, neighbour.
select
    links.customer_key,
    links.neighbour_key,
    links.weight
from {{ ref('rating_links', side='customer') }} as links
inner join {{ ref('rating_clusters') }} as members on links.customer_key = members.customer_key
order by members.cluster, links.customer_key
