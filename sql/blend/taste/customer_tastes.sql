-- Each customer's taste: the weighted mean of the factors of what they bought, shrunk toward the
-- average customer's, which is zero. Factors lie on a binary grid, so these sums are exact.
-- Grain: customer.
{% set factors = range(settings.blend.factors) %}
with factors as (
    select
        products.product_key,
        {% for k in factors %}
        fitted.bought_{{ k }},
        {% endfor %}
        fitted.mass
    from {{ ref('taste_factors') }} as fitted
    inner join {{ ref('products') }} as products on fitted.product_id = products.product_id
),

weighted as (
    select
        -- Spread out, so that DuckDB hashes. An array of this many sums a customer takes gigabytes.
        {{ pair('purchases.customer_key', 0) }} as spread_key,
        {{ purchase_weight('purchases') }} as weight,
        factors.*
    from {{ ref('purchases') }} as purchases
    inner join factors on purchases.product_key = factors.product_key
),

sums as (
    select
        weighted.spread_key,
        {% for k in factors %}
        sum(weighted.weight * weighted.bought_{{ k }}) as f{{ k }},
        {% endfor %}
        sum(weighted.weight * weighted.mass) + 1 as mass
    from weighted
    group by weighted.spread_key
)

select
    activity.customer_key,
    {% for k in factors %}
    cast(coalesce(floor(sums.f{{ k }} / sums.mass + 0.5), 0) as double) as f{{ k }},
    {% endfor %}
    ln(cast(activity.products as double)) - 5 as breadth
from {{ ref('customer_activity') }} as activity
left join sums on {{ pair('activity.customer_key', 0) }} = sums.spread_key
where activity.last_age <= {{ settings.blend.days }}
