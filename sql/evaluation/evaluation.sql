-- Each method at each date and, where `as_of` is null, the mean over the dates. A gain is the mean
-- difference from the baseline for the same customers, with its 95% interval. A customer's
-- differences at all dates count as one observation.
-- Grain: date, method.
{% set metrics = ['ndcg', 'precision', 'recall', 'hit_rate'] %}
{% set variety = ['products', 'coverage', 'new_subclass_share', 'new_class_share'] %}
with by_date as (
    select
        paired.as_of,
        paired.method,
        paired.baseline,
        {% for metric in metrics %}
        {{ exact_sum('paired."' ~ metric ~ '"') }} / count(*) as "{{ metric }}",
        {{ exact_sum('paired.' ~ metric ~ '_gain') }} / count(*) as {{ metric }}_gain,
        {% endfor %}
        {% for name in variety %}
        min(paired.{{ name }}) as {{ name }},
        {% endfor %}
        count(*) as customers
    from {{ ref('paired_accuracy') }} as paired
    group by paired.as_of, paired.method, paired.baseline
),

-- A period is one date, or all of them.
periods as (
    select by_date.*, cast(by_date.as_of as varchar) as period from by_date
    {% if dates | length > 1 %}
    union all
    select by_date.*, 'all' as period from by_date
    {% endif %}
),

deviations as (
    select
        periods.period,
        {% for metric in metrics %}
        sum((paired.{{ metric }}_gain - periods.{{ metric }}_gain) / periods.customers) as {{ metric }}_off,
        {% endfor %}
        periods.method
    from {{ ref('paired_accuracy') }} as paired
    inner join periods on paired.as_of = periods.as_of and paired.method = periods.method
    group by periods.period, periods.method, paired.customer_id
),

margins as (
    select
        deviations.period,
        deviations.method,
        {% for metric in metrics %}
        1.96 * sqrt(sum(deviations.{{ metric }}_off * deviations.{{ metric }}_off) * count(*) / nullif(count(*) - 1, 0))
            as {{ metric }}_margin,
        {% endfor %}
        count(*) as customers
    from deviations
    group by deviations.period, deviations.method
)

select
    case when periods.period <> 'all' then min(periods.as_of) end as as_of,
    periods.method,
    periods.baseline,
    min(margins.customers) as customers,
    {% for name in metrics + variety %}
    {{ rounded('avg(periods."' ~ name ~ '")') }} as "{{ name }}",
    {% endfor %}
    {% for metric in metrics %}
    {% for suffix, side in [('', ''), ('_low', '-'), ('_high', '+')] %}
    {% set margin = ' ' ~ side ~ ' min(margins.' ~ metric ~ '_margin) / count(*)' if side else '' %}
    case when periods.method <> periods.baseline then {{ rounded('avg(periods.' ~ metric ~ '_gain)' ~ margin) }} end
        as {{ metric }}_gain{{ suffix }}{{ '' if loop.last and metric == metrics[-1] else ',' }}
    {% endfor %}
    {% endfor %}
from periods
inner join margins on periods.period = margins.period and periods.method = margins.method
group by periods.period, periods.method, periods.baseline
