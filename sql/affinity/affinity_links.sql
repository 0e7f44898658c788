-- Both parts of the product vectors. Of the links behind a score, the lowest `reason_key` gives its
-- reason: one that may be named first, then a subclass before a class, the customer's own before a
-- rule, and the highest lift.
-- Grain: level, source, target.
{{ config(keep=true) }}
with links as (
    {% for level in ['subclass', 'class'] %}
    select
        '{{ level }}' as level,
        weights.source_key,
        weights.target_key,
        weights.weight,
        weights.lift,
        {{ may_name(level, 'weights.source_key') }} as may_name
    from {{ ref(level ~ '_weights') }} as weights
    where weights.weight > 0
    {{ 'union all' if loop.first else '' }}
    {% endfor %}
)

select
    links.level,
    links.source_key,
    links.target_key,
    links.weight,
    links.lift,
    links.may_name,
    count(*) over (partition by links.level, links.target_key) as sources,
    cast(row_number() over (
        order by
            links.may_name desc, links.level desc, links.lift desc nulls first, links.source_key asc, links.target_key asc
    ) as integer) as reason_key
from links
