-- One customer's score for a product that they already buy: how often they have, and what the
-- product's habit of being bought again makes of that.
-- Grain: part.
{% set uncut = settings.model_copy(update={'lists': settings.lists.model_copy(update={'top': 10 ** 9})}) %}
with pair as (
    select
        bought.frequency,
        lists.score
    from {{ ref('usual_lists', settings=uncut) }} as lists
    inner join {{ ref('usual_products') }} as bought
        on lists.customer_key = bought.customer_key and lists.product_key = bought.product_key
    where lists.customer_key = {{ customer_key }} and lists.product_key = {{ product_key }}
)

select
    1 as position,
    'frequency' as signal,
    'the customer''s purchases of it, the older counting less' as meaning,
    pair.frequency as value,
    pair.frequency as contribution,
    true as is_candidate
from pair
union all
select
    2 as position,
    'repeat rate' as signal,
    'how readily it is bought again, and less after a single purchase' as meaning,
    pair.score / nullif(pair.frequency, 0) as value,
    pair.score - pair.frequency as contribution,
    true as is_candidate
from pair
