-- The association rules of both levels, by name. A class rule has no subclasses.
-- Grain: level, body, head. Lawrence et al. (2001), Table I.
{{ config(model=true) }}
{% for level, names in [('class', 'classes'), ('subclass', 'subclasses')] %}
select
    '{{ level }}' as level,
    body.class as body_class,
    {{ 'body.subclass' if level == 'subclass' else 'cast(null as varchar)' }} as body_subclass,
    head.class as head_class,
    {{ 'head.subclass' if level == 'subclass' else 'cast(null as varchar)' }} as head_subclass,
    mined.customers,
    mined.support,
    mined.confidence,
    mined.lift
from {{ ref('level_rules', level=level) }} as mined
inner join {{ ref(names) }} as body on mined.body_key = body.{{ level }}_key
inner join {{ ref(names) }} as head on mined.head_key = head.{{ level }}_key
{{ 'union all' if loop.first else '' }}
{% endfor %}
