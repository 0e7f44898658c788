{# One level's part of the dot product: `vectors` times that level's links. Most targets have a
   single source, and skip the grouping. #}
{% macro linked_interest(vectors, level) -%}
{% for several in [false, true] %}
select
    vectors.customer_key,
    links.target_key as {{ level }}_key,
    {{ exact_sum('links.weight * vectors.interest', 28) if several else 'links.weight * vectors.interest' }} as part,
    {{ 'min(links.reason_key)' if several else 'links.reason_key' }} as reason_key
from {{ vectors }} as vectors
inner join {{ ref('affinity_links') }} as links on vectors.{{ level }}_key = links.source_key
where links.level = '{{ level }}' and links.sources {{ '> 1' if several else '= 1' }}
{{ 'group by vectors.customer_key, links.target_key' if several else 'union all' }}
{% endfor %}
{%- endmacro %}
