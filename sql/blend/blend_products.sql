-- The products that `blend` may offer, with the signals and taste factors that are theirs alone.
-- A new product has too few sales to go by, so its demand is at least half its subclass leader's.
-- Grain: product.
{% set back = weeks_back | default(0) %}
{{ config(keep=true) }}
with totals as (
    select
        weeks.product_key,
        cast(sum(weeks.lines) as double) as lines,
        cast(sum(weeks.trials) as double) as buyers,
        cast(sum(case when weeks.week < {{ back + 4 }} then weeks.trials else 0 end) as bigint) as new_buyers,
        min(weeks.week) - {{ back }} as idle_weeks
    from {{ ref('product_weeks') }} as weeks
    where weeks.week >= {{ back }}
    group by weeks.product_key
),

shelves as (
    select
        products.subclass_key,
        sum(totals.buyers) as buyers
    from totals
    inner join {{ ref('products') }} as products on totals.product_key = products.product_key
    group by products.subclass_key
),

forecast as (
    select
        products.product_key,
        products.product_id,
        products.class_key,
        products.subclass_key,
        products.is_new,
        coalesce(totals.lines, 0) as lines,
        coalesce(totals.buyers, 0) as buyers,
        coalesce(totals.new_buyers, 0) as new_buyers,
        {% for name, _, _ in demand_model %}
        {{ '' if loop.first else '+ ' }}weights.{{ name }} * signals.{{ name }}
        {% endfor %}
            as demand
    from {{ ref('demand_signals') }} as signals
    cross join ({{ weight_row(demand_model, ref('demand_weights')) }}) as weights
    inner join {{ ref('products') }} as products on signals.product_key = products.product_key
    left join totals on signals.product_key = totals.product_key
    where signals.week = {{ back }} and (totals.idle_weeks < 13{{ '' if back else ' or products.is_new' }})
),

compared as (
    select
        forecast.*,
        max(forecast.demand) over () as best,
        coalesce(
            max(case when not forecast.is_new then forecast.demand end) over (partition by forecast.subclass_key),
            max(forecast.demand) over () - 1
        ) as leader
    from forecast
)

select
    compared.product_key,
    compared.class_key,
    compared.subclass_key,
    eligible.rho,
    compared.is_new,
    compared.new_buyers,
    {% if back %}
    compared.demand - compared.best as demand,
    {% else %}
    case when compared.is_new then greatest(compared.demand, compared.leader - 0.7) else compared.demand end
    - compared.best as demand,
    {% endif %}
    -ln(1 - compared.buyers / (everyone.customers + 10)) as reach,
    least(ln((compared.lines + 1) / (compared.buyers + 1)), 2) as loyalty,
    case when compared.is_new then 0 else ln((compared.buyers + 1) / (coalesce(shelves.buyers, 0) + 1)) end as shelf_share,
    {% for k in range(settings.blend.factors) %}
    coalesce(factors.offered_{{ k }}, 0) as f{{ k }}{{ '' if loop.last else ',' }}
    {% endfor %}
from compared
inner join {{ ref('eligible_products') }} as eligible on compared.product_key = eligible.product_key
cross join (select count(*) as customers from {{ ref('customer_activity', weeks_back=0) }} as activity) as everyone
left join shelves on compared.subclass_key = shelves.subclass_key
left join {{ ref('taste_factors') }} as factors on compared.product_id = factors.product_id
