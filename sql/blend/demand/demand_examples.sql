-- What the forecast learns from: the most tried products of each past week, and what came next.
-- Grain: week, product.
select ranked.*
from (
    select
        signals.*,
        row_number() over (
            partition by signals.week order by {{ rounded('signals.trials + signals.trial_trend / 2') }} desc, signals.product_key
        ) as place
    from {{ ref('demand_signals') }} as signals
    where signals.is_example
) as ranked
where ranked.place <= 600
