-- When no rule passes: how far the best pairs came, to say which threshold to lower.
-- Grain: one row.
with pairs as (
    {% for level in ['class', 'subclass'] %}
    select
        found.together / least(found.one_buyers, found.other_buyers)
        >= {{ settings.rules.threshold(level, 'min_confidence') | literal }} as confident
    from {{ ref('rule_pairs', level=level) }} as found
    {{ 'union all' if loop.first else '' }}
    {% endfor %}
)

select
    (select count(*) from {{ ref('rule_customers') }} as sampled) as customers,
    count(*) as supported,
    count(case when pairs.confident then 1 end) as confident
from pairs
