-- Each product's lines in the last 13 weeks. Period 0 is the last week, 1 to 3 are the weeks before
-- it, and 4 to 6 are three weeks each.
-- Grain: product, period.
with aged as (
    select
        lines.product_key,
        case
            {% for last_day in [7, 14, 21, 28, 49, 70] %}
            when lines.age <= {{ last_day }} then {{ loop.index0 }}
            {% endfor %}
            else 6
        end as period
    from {{ ref('lines') }} as lines
    where lines.age <= 91 and lines.amount > 0
),

counted as (
    -- One small whole number groups much faster than two columns.
    select
        aged.product_key * 8 + aged.period as cell,
        count(*) as sold
    from aged
    group by aged.product_key * 8 + aged.period
)

select
    counted.cell >> 3 as product_key,
    counted.cell & 7 as period,
    cast(counted.sold as double) as sold
from counted
