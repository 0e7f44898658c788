-- The segment of each customer with spend. One who buys none of the clustered classes sits at the
-- origin, and joins the segment whose centre is nearest to that.
-- Grain: customer.
{{ config(keep=true) }}
{% if settings.segments.method == 'none' %}
select
    spenders.customer_key,
    0 as segment
from {{ ref('customer_spend') }} as spenders
{% else %}
with nearest_to_origin as (
    select centres.segment
    from {{ ref('segment_centres') }} as centres
    group by centres.segment
    order by sum(centres.value * centres.value), centres.segment
    limit 1
)

select
    spenders.customer_key,
    coalesce(nearest.segment, nearest_to_origin.segment, 0) as segment
from {{ ref('customer_spend') }} as spenders
left join {{ ref('nearest_segments') }} as nearest on spenders.customer_key = nearest.customer_key
left join nearest_to_origin on true
{% endif %}
