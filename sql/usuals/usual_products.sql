-- What each customer has bought, net of returns: on how many days, and those days weighted by
-- recency. `lately` forgets three times as fast. Without dates each line is a day.
-- Grain: customer, product.
with visits as (
    select
        lines.customer_key,
        lines.product_key,
        lines.age,
        sum(lines.amount) as amount,
        count(case when lines.amount > 0 then 1 end) as lines
    from {{ ref('lines') }} as lines
    group by lines.customer_key, lines.product_key, lines.age
),

weighted as (
    select
        visits.*,
        {{ 'least(visits.lines, 1)' if 'date' in columns else 'visits.lines' }} as days,
        power(0.5, least(cast(visits.age - 1 as double) / {{ settings.usuals.half_life }}, 16)) as recency
    from visits
)

select
    weighted.customer_key,
    weighted.product_key,
    cast(sum(weighted.lines) as bigint) as lines,
    cast(sum(weighted.days) as bigint) as days,
    {{ exact_sum('weighted.days * weighted.recency', 24) }} as frequency,
    {{ exact_sum('weighted.days * weighted.recency * weighted.recency * weighted.recency', 24) }} as lately
from weighted
group by weighted.customer_key, weighted.product_key
having sum(weighted.amount) > 0
