-- Rho times the cosine, for the products picked in each matched subclass. A seeded draw decides
-- where in a tie the picking starts.
-- Grain: customer, product, way. Lawrence et al. (2001), eq. 7.
{% set score = rounded('matches.dot * choices.gain / cutoffs.norm') %}
{{ config(view=true) }}
select
    matches.customer_key,
    choices.product_key,
    {{ score }} as score,
    matches.reason_key
from {{ ref('matches') }} as matches
inner join {{ ref('cutoffs') }} as cutoffs on matches.customer_key = cutoffs.customer_key
left join {{ ref('blocked_candidates') }} as blocked
    on matches.customer_key = blocked.customer_key and matches.subclass_key = blocked.subclass_key
inner join {{ ref('choices') }} as choices
    on
        cutoffs.pool_key = choices.pool_key
        and matches.subclass_key = choices.subclass_key
        and coalesce(blocked.blocked_bits, 0) = choices.blocked_bits
where
    {{ score }} > 0
    {% if settings.affinity.pick == 'random' %}
    and choices.better + (choices.turn + cutoffs.draw * choices.draw % 2147483647) % choices.tied
    {% else %}
    and choices.better + choices.turn
    {% endif %}
    < {{ settings.lists.per_subclass }}
