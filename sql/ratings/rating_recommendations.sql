-- Every customer's list, with the users' own ids and scores on their scale. Unless margins or
-- emphasis weigh it, a predicted row's score is its prediction.
-- Grain: customer, rank.
{% set is_weighed = settings.lists.margin_exponent or settings.lists.emphasis %}
with picked as (
    select
        picks.customer_key,
        picks.rank,
        picks.product_key,
        picks.score,
        cast(floor(cast(picks.reason_key as double) / 2147483648) as integer) as neighbours,
        picks.reason_key % 2147483648 as liked_key
    from {{ ref('picks') }} as picks
),

lists as (
    select
        picked.customer_key,
        picked.rank,
        picked.product_key,
        {{ 'picked.score' if is_weighed else 'least(picked.score, 1)' }} as score,
        '{{ predictor }}' as source,
        'Predicted from ' || coalesce(nullif(concat_ws(
            ' and ',
            case
                when picked.neighbours = 1 then 'the rating of 1 comparable customer'
                when picked.neighbours > 1
                    then 'the ratings of ' || cast(picked.neighbours as varchar) || ' comparable customers'
            end,
            'your rating of ' || coalesce(liked.name, 'product ' || liked.product_id)
        ), ''), 'its average rating and yours') as reason
    from picked
    left join (
        select products.*
        from {{ ref('products') }} as products
        anti join {{ ref('unnamed_products') }} as unnamed on products.product_key = unnamed.product_key
    ) as liked on picked.liked_key = liked.product_key
    union all
    select
        fills.customer_key,
        fills.rank,
        fills.product_key,
        fills.score,
        'popular' as source,
        'Rated ' || cast(cast({{ on_scale('best.mean') }} as decimal(38, 2)) as varchar) || case
            when best.raters = 1 then ' by 1 customer'
            else ' on average by ' || cast(best.raters as varchar) || ' customers'
        end as reason
    from {{ ref('fills') }} as fills
    inner join {{ ref('best_rated') }} as best on fills.product_key = best.product_key
)

select
    customers.customer_id,
    lists.rank,
    products.product_id,
    {{ on_scale('lists.score') }} as score,
    products.name,
    products.class,
    products.subclass,
    lists.source,
    lists.reason,
    {{ as_of | literal }} as as_of
from lists
inner join {{ ref('customers') }} as customers on lists.customer_key = customers.customer_key
inner join {{ ref('products') }} as products on lists.product_key = products.product_key
order by lists.customer_key, lists.rank
