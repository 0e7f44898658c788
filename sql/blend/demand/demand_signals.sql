-- What was known of each contender at the end of each week, and its trials in the four weeks that
-- followed. `demand_priors` says what each signal means.
-- Grain: product, week.
{% set weeks = [[((as_of - first_date).days + 6) // 7 if first_date else 1, 1] | max, 92] | min %}
{% macro over(newest, oldest) -%}
over (partition by grid.product_key order by grid.week rows between {{ newest }} following and {{ oldest }} following)
{%- endmacro %}
with class_weeks as (
    select
        products.class_key,
        weeks.week,
        sum(weeks.lines) as lines
    from {{ ref('product_weeks') }} as weeks
    inner join {{ ref('products') }} as products on weeks.product_key = products.product_key
    where products.class_key in (select contenders.class_key from {{ ref('contenders') }} as contenders)
    group by products.class_key, weeks.week
),

-- Whole numbers, so that the sums below are exact.
grid as (
    select
        contenders.product_key,
        calendar.week,
        cast(coalesce(weeks.lines, 0) as double) as lines,
        cast(coalesce(weeks.trials, 0) as double) as trials,
        cast(coalesce(class_weeks.lines, 0) as double) as class_lines,
        cast(floor(ln(cast(coalesce(weeks.lines, 0) + 1 as double)) * 1000) as double) as level,
        cast(floor(ln(cast(coalesce(earlier.lines, 0) + 1 as double)) * 1000) as double) as earlier_level
    from {{ ref('contenders') }} as contenders
    cross join (
        values
        {% for row in range(weeks) | batch(13) %}
        ({{ row | join('), (') }}){{ '' if loop.last else ',' }}
        {% endfor %}
    ) as calendar (week)
    left join {{ ref('product_weeks') }} as weeks
        on contenders.product_key = weeks.product_key and calendar.week = weeks.week
    left join {{ ref('product_weeks') }} as earlier
        on contenders.product_key = earlier.product_key and calendar.week + 1 = earlier.week
    left join class_weeks on contenders.class_key = class_weeks.class_key and calendar.week = class_weeks.week
),

windows as (
    select
        grid.product_key,
        grid.week,
        grid.lines,
        grid.level,
        {% for count in ['lines', 'trials', 'class_lines'] %}
        avg(grid.{{ count }}) {{ over(0, 3) }} as month_{{ count }},
        avg(grid.{{ count }}) {{ over(0, 12) }} as quarter_{{ count }},
        {% endfor %}
        sum(grid.trials) {{ over(0, 51) }} as year_trials,
        min(grid.lines) {{ over(0, 3) }} as worst_lines,
        count(*) {{ over(0, 12) }} as span,
        avg(cast(case when grid.lines = 0 then 1 else 0 end as double)) {{ over(0, 12) }} as idle,
        avg(grid.level) {{ over(0, 12) }} as mean_level,
        last_value(grid.level) {{ over(0, 12) }} as oldest_level,
        sum(grid.level * grid.level) {{ over(0, 12) }} as squares,
        sum(grid.level * grid.earlier_level) {{ over(0, 11) }} as pairs,
        {% if weeks > 55 %}
        sum(grid.lines) {{ over(48, 51) }} as last_year_after,
        sum(grid.lines) {{ over(52, 55) }} as last_year_before,
        {% endif %}
        sum(grid.trials) over (
            partition by grid.product_key order by grid.week rows between 4 preceding and 1 preceding
        ) as next_trials
    from grid
),

logs as (
    select
        windows.*,
        ln((windows.lines + 1) / (windows.month_lines + 1)) as week_trend,
        ln((4 * windows.month_lines + 1) / (4 * windows.quarter_lines + 1)) as month_trend,
        -- The autocorrelation of weekly sales: high for a season, near zero for one-week promotions.
        (
            windows.pairs
            + windows.mean_level * (windows.level + windows.oldest_level - (windows.span + 1) * windows.mean_level)
        ) / (windows.squares - windows.span * windows.mean_level * windows.mean_level + 500000) as persistence
    from windows
    where windows.week <= 34
)

select
    logs.product_key,
    logs.week,
    logs.week >= 4 and logs.week + 8 <= {{ weeks }} as is_example,
    logs.next_trials,
    ln(4 * logs.quarter_trials + 1) as trials,
    ln((4 * logs.month_trials + 1) / (4 * logs.quarter_trials + 1)) as trial_trend,
    ln((logs.year_trials + 1) / (logs.span * logs.quarter_trials + 1)) as older_trials,
    ln((4 * logs.quarter_lines + 1) / (4 * logs.quarter_trials + 1)) as repeat_sales,
    logs.week_trend,
    logs.month_trend,
    logs.persistence * (logs.week_trend + logs.month_trend) as lasting_trend,
    logs.idle,
    logs.idle * (logs.week_trend + logs.month_trend) as arrival,
    ln((logs.worst_lines + 1) / (logs.month_lines + 1)) as steadiness,
    ln((4 * logs.month_class_lines + 1) / (4 * logs.quarter_class_lines + 1)) as class_trend,
    {% if weeks > 55 %}
    case
        when logs.week + 55 < {{ weeks }} then ln((logs.last_year_after + 5) / (logs.last_year_before + 5))
        else 0
    end as season
    {% else %}
    cast(0 as double) as season
    {% endif %}
from logs
