-- Each range's offers by popularity. `list_rank` is the rank that a product would meet in the list
-- of someone who has bought nothing. `in_the_way` is the fewest better products that a customer
-- must be blocked from before the caps could admit this one.
-- Grain: range, product.
{% set caps = settings.lists %}
{% set best_first = 'order by score desc, product_key' %}
{% set better = best_first ~ ' rows between unbounded preceding and 1 preceding' %}
with scored as (
    select
        offers.range_key,
        offers.product_key,
        offers.class_key,
        offers.subclass_key,
        {{ rounded('popularity.share * offers.rho') }} as score
    from {{ ref('popularity') }} as popularity
    inner join {{ ref('offers') }} as offers on popularity.product_key = offers.product_key
),

in_subclass as (
    select
        scored.*,
        row_number() over (partition by range_key, subclass_key {{ best_first }}) as subclass_rank
    from scored
),

in_class as (
    select
        in_subclass.*,
        1 + count(case when subclass_rank <= {{ caps.per_subclass }} then 1 end)
            over (partition by range_key, class_key {{ better }}) as class_rank
    from in_subclass
),

in_list as (
    select
        in_class.*,
        row_number() over (partition by range_key {{ best_first }}) as position,
        1 + count(
            case when subclass_rank <= {{ caps.per_subclass }} and class_rank <= {{ caps.per_class }} then 1 end
        ) over (partition by range_key {{ better }}) as list_rank
    from in_class
)

select
    range_key,
    product_key,
    score,
    position,
    list_rank,
    greatest(
        subclass_rank - {{ caps.per_subclass }}, class_rank - {{ caps.per_class }}, list_rank - {{ caps.top }}, 0
    ) as in_the_way
from in_list
