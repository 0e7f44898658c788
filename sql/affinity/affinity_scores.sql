-- Rho times the cosine, for the products picked in each matched subclass. A seeded draw moves each
-- pick round the candidates that tie with it.
-- Grain: customer, product, way. Lawrence et al. (2001), eq. 7.
{% set score = rounded('matches.dot * best.gain / cutoffs.norm') %}
{% set drawn = settings.affinity.pick == 'random' %}
{{ config(view=true) }}
select
    matches.customer_key,
    {{ 'drawn' if drawn else 'best' }}.product_key,
    {{ score }} as score,
    matches.reason_key
from {{ ref('matches') }} as matches
left join {{ ref('blocked_candidates') }} as blocked
    on {{ pair('matches.customer_key', 'matches.subclass_key') }} = {{ pair('blocked.customer_key', 'blocked.subclass_key') }}
inner join {{ ref('cutoffs') }} as cutoffs on matches.customer_key = cutoffs.customer_key
inner join {{ ref('choices') }} as best
    on
        {{ pair('cutoffs.pool_key', 'matches.subclass_key') }} = {{ pair('best.pool_key', 'best.subclass_key') }}
        and coalesce(blocked.blocked_bits, 0) = best.blocked_bits
{% if drawn %}
inner join {{ ref('choices') }} as drawn
    on best.choice_key - best.turn + (best.turn + cutoffs.draw * best.draw % 2147483647) % best.tied = drawn.choice_key
{% endif %}
where best.position <= {{ settings.lists.per_subclass }} and {{ score }} > 0
