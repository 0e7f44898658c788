-- Each product's sales lines and trials, which are customers' first purchases of it. Week 0 is the
-- seven days before the as-of date, and week 1 the seven before those.
-- Grain: product, week.
with sold as (
    select
        lines.product_key,
        (lines.age - 1) // 7 as week,
        count(*) as lines
    from {{ ref('lines') }} as lines
    where lines.amount > 0
    group by lines.product_key, (lines.age - 1) // 7
),

tried as (
    select
        purchases.product_key,
        (purchases.first_age - 1) // 7 as week,
        count(*) as trials
    from {{ ref('purchases', weeks_back=0) }} as purchases
    group by purchases.product_key, (purchases.first_age - 1) // 7
)

select
    sold.product_key,
    sold.week,
    sold.lines,
    coalesce(tried.trials, 0) as trials
from sold
left join tried on sold.product_key = tried.product_key and sold.week = tried.week
