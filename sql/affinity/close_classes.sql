-- The class parts that could lift a subclass to the cutoff. Without a rule, a subclass's dot product
-- is at most own_subclass / same_class times its class's part, which rules out half of the classes.
-- Grain: customer, class.
{% set weights = settings.affinity %}
with class_bounds as (
    select
        gains.class_key,
        max(gains.gain) as gain,
        count(links.target_key) > 0 as has_rule
    from {{ ref('best_gains') }} as gains
    left join {{ ref('affinity_links') }} as links
        on links.level = 'subclass' and links.lift is not null and gains.subclass_key = links.target_key
    group by gains.class_key
)

select
    parts.customer_key,
    parts.class_key,
    parts.part,
    parts.reason_key,
    parts.depth
from {{ ref('class_parts') }} as parts
inner join class_bounds on parts.class_key = class_bounds.class_key
inner join {{ ref('cutoffs') }} as cutoffs on parts.customer_key = cutoffs.customer_key
where
    class_bounds.has_rule
    or parts.part * class_bounds.gain * {{ [weights.own_subclass, weights.same_class] | max | literal }}
    >= cutoffs.cutoff * {{ weights.same_class | literal }}
