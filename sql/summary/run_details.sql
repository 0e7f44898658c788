-- The counts and names that the closing summary lists.
-- Grain: topic, name.
{% set filters = settings.filters %}
select 'left out' as topic, left_out.cause as name, count(*) as number
from {{ ref('left_out') }} as left_out
group by left_out.cause
union all
select details.topic, details.name, details.number
from {{ ref('filter_details') }} as details
{% if filters.drops_collapsed(method) and 'date' in columns %}
union all
select 'counts' as topic, 'collapsed' as name, count(*) as number
from {{ ref('collapsed_products') }} as collapsed
inner join {{ ref('eligible_products') }} as eligible on collapsed.product_key = eligible.product_key
{% endif %}
{% if method != 'usuals' %}
union all
select 'capped by' as topic, room.capped_by as name, count(*) as number
from {{ ref('list_room') }} as room
where room.capped_by is not null
group by room.capped_by
{% endif %}
{% if method == 'affinity' %}
union all
select 'rules' as topic, rules.level as name, count(*) as number
from {{ ref('rules') }} as rules
group by rules.level
union all
select 'segments' as topic, cast(segments.segment as varchar) as name, count(*) as number
from {{ ref('customer_segments') }} as segments
group by segments.segment
{% endif %}
{% if restrictions | default([]) %}
union all
select 'counts' as topic, counts.name, counts.number
from {{ ref('restriction_counts') }} as counts
{% endif %}
