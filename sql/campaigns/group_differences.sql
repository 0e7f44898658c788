-- The mean outcomes of the customers who were sent lists and of the control group, and the standard
-- error of their difference. Total spend is first adjusted by its regression on earlier spend,
-- which removes most of the variation between customers and none of the effect.
-- A small group that buys few listed products understates its own variance, so the error is the
-- larger of Welch's and the pooled one.
-- Grain: measure. No rows without both groups.
{% set measures = [
    ('listed products bought', 'outcomes.listed_products'),
    ('spend on listed products', 'outcomes.listed_spend'),
    ('all spend, adjusted for earlier spend', 'outcomes.spend - trend.slope * (outcomes.earlier_spend - trend.centre)'),
] %}
with moments as (
    select
        count(*) as customers,
        sum(outcomes.earlier_spend) as earlier_spend,
        covar_pop(outcomes.earlier_spend, outcomes.spend) as covariance,
        var_pop(outcomes.earlier_spend) as variance
    from {{ ref('customer_outcomes') }} as outcomes
    group by outcomes.in_control
),

trend as (
    select
        sum(moments.earlier_spend) / sum(moments.customers) as centre,
        -- In a handful of customers the fitted line would explain away the error as well.
        case
            when sum(moments.customers) >= 30 and sum(moments.variance) > 1e-9
                then sum(moments.customers * moments.covariance) / sum(moments.customers * moments.variance)
            else 0
        end as slope
    from moments
),

by_group as (
    {% for name, value in measures %}
    select
        {{ loop.index }} as position,
        '{{ name }}' as measure,
        outcomes.in_control,
        cast(count(*) as double) as customers,
        avg({{ value }}) as mean,
        var_samp({{ value }}) as variance
    from {{ ref('customer_outcomes') }} as outcomes
    cross join trend
    group by outcomes.in_control
    {{ '' if loop.last else 'union all' }}
    {% endfor %}
)

select
    shown.position,
    shown.measure,
    {{ rounded('shown.mean') }} as shown,
    {{ rounded('control.mean') }} as control,
    {{ rounded('shown.mean - control.mean') }} as uplift,
    floor(1e9 * sqrt(greatest(
        shown.variance / shown.customers + control.variance / control.customers,
        (shown.variance * (shown.customers - 1) + control.variance * (control.customers - 1))
        / nullif(shown.customers + control.customers - 2, 0) * (1 / shown.customers + 1 / control.customers)
    )) + 0.5) / 1e9 as error,
    least(shown.customers, control.customers) - 1 as freedom,
    cast({{ caveat | default(none) | literal }} as varchar) as caveat
from by_group as shown
inner join by_group as control on shown.position = control.position
where control.in_control and not shown.in_control
