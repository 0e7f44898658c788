-- The rules "body => head" of one level that pass every threshold, the highest lifts first.
-- Each measure is one division of whole numbers, so a value exactly on a threshold passes.
-- Grain: body, head. Lawrence et al. (2001), section 4.1.
with directed as (
    {% for body, head in [('one', 'other'), ('other', 'one')] %}
    select
        pairs.{{ body }}_key as body_key,
        pairs.{{ head }}_key as head_key,
        cast(pairs.together as integer) as customers,
        pairs.together / pairs.customers as support,
        pairs.together / pairs.{{ body }}_buyers as confidence,
        pairs.together * pairs.customers / (pairs.one_buyers * pairs.other_buyers) as lift
    from {{ ref('rule_pairs') }} as pairs
    {{ 'union all' if loop.first else '' }}
    {% endfor %}
)

select
    directed.body_key,
    directed.head_key,
    directed.customers,
    directed.support,
    directed.confidence,
    directed.lift
from directed
where
    directed.confidence >= {{ settings.rules.threshold(level, 'min_confidence') | literal }}
    and directed.lift >= {{ settings.rules.threshold(level, 'min_lift') | literal }}
order by directed.lift desc, directed.support desc, directed.body_key asc, directed.head_key asc
limit {{ settings.rules.max_rules }}
