-- The eligible products whose trials are forecast: the most tried lately, the most tried over the
-- year, and new ones.
-- Grain: product.
with tried as (
    select
        weeks.product_key,
        {{ exact_sum('weeks.trials * power(0.8, weeks.week)', 16) }} as lately,
        sum(weeks.trials) as in_the_year
    from {{ ref('product_weeks') }} as weeks
    where weeks.week < 52
    group by weeks.product_key
),

ranked as (
    select
        eligible.product_key,
        eligible.class_key,
        eligible.is_new,
        {% for period in ['lately', 'in_the_year'] %}
        row_number() over (
            order by coalesce(tried.{{ period }}, 0) * eligible.rho desc, eligible.product_key
        ) as rank_{{ period }},
        {% endfor %}
        row_number() over (
            partition by eligible.is_new order by coalesce(tried.lately, 0) desc, eligible.product_key
        ) as rank_among_new
    from {{ ref('eligible_products') }} as eligible
    left join tried on eligible.product_key = tried.product_key
    where tried.in_the_year > 0 or eligible.is_new
)

select
    ranked.product_key,
    ranked.class_key
from ranked
where
    ranked.rank_lately <= {{ [1500, 10 * settings.lists.top, settings.blend.candidates or 0] | max }}
    or ranked.rank_in_the_year <= 1000
    or (ranked.is_new and ranked.rank_among_new <= 1000)
