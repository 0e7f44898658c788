-- Each link in a shopper's terms.
-- Grain: reason.
{% for level, names, own in [('subclass', 'subclasses', 'Because you buy '), ('class', 'classes', 'Because you shop for ')] %}
select
    links.reason_key,
    case
        when not links.may_name then 'Something new to try'
        when links.lift is null then '{{ own }}' || sources.{{ level }}_label
        else 'Goes with ' || sources.{{ level }}_label || ', which you buy'
    end as reason
from {{ ref('affinity_links') }} as links
inner join {{ ref(names) }} as sources on links.source_key = sources.{{ level }}_key
where links.level = '{{ level }}'
{{ 'union all' if loop.first else '' }}
{% endfor %}
