-- The products that tastes are read from: the 5,000 with the most buyers, and the 1,000 with the
-- most recent trials. Tastes are fitted to predict those with the most such `trials`.
-- Grain: product.
{% set back = weeks_back | default(0) %}
with totals as (
    select
        weeks.product_key,
        sum(weeks.trials) as buyers,
        {{ exact_sum('weeks.trials * power(0.8, least(weeks.week - ' ~ back ~ ', 100))', 16) }} as trials
    from {{ ref('product_weeks') }} as weeks
    where weeks.week >= {{ back }}
    group by weeks.product_key
),

ranked as (
    select
        totals.product_key,
        totals.trials,
        row_number() over (order by totals.buyers desc, totals.product_key) as by_buyers,
        row_number() over (
            order by case when contenders.product_key is null then 0 else totals.trials end desc, totals.product_key
        ) as by_trials
    from totals
    left join {{ ref('contenders') }} as contenders on totals.product_key = contenders.product_key
    where totals.buyers > 1
)

select
    ranked.product_key,
    products.product_id,
    case when ranked.by_trials <= 1000 then ranked.trials else 0 end as trials
from ranked
inner join {{ ref('products') }} as products on ranked.product_key = products.product_key
where ranked.by_buyers <= 5000 or ranked.by_trials <= 1000
