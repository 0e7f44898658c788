-- Every list, by key: the method's picks, then any filling.
-- Grain: customer, rank.
{{ config(view=true) }}
{% for step, source in [('picks', method), ('fills', 'popular')] %}
select
    placed.customer_key,
    placed.rank,
    placed.product_key,
    placed.score,
    '{{ source }}' as source,
    reasons.reason
from {{ ref(step) }} as placed
left join {{ ref(source ~ '_reasons') }} as reasons on placed.reason_key = reasons.reason_key
{{ 'union all' if loop.first else '' }}
{% endfor %}
