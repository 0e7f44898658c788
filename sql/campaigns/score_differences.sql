-- The mean scores of offered and accepted products, and the standard error of their difference.
-- Accepted offers are among the offered, and one customer's scores go together, so the error comes
-- from each customer's whole influence on the difference.
-- Grain: source, since scores compare only within one.
with by_customer as (
    select
        scores.source,
        count(*) as offered,
        count(case when scores.accepted then 1 end) as accepted,
        sum(scores.score) as offered_total,
        sum(case when scores.accepted then scores.score else 0 end) as accepted_total
    from {{ ref('compared_scores') }} as scores
    group by scores.source, scores.customer_id
),

means as (
    select
        by_customer.source,
        count(case when by_customer.accepted > 0 then 1 end) as takers,
        {% for rows in ['offered', 'accepted'] %}
        cast(sum(by_customer.{{ rows }}) as bigint) as {{ rows }},
        sum(by_customer.{{ rows }}_total) / nullif(sum(by_customer.{{ rows }}), 0) as {{ rows }}_mean{{ '' if loop.last else ',' }}
        {% endfor %}
    from by_customer
    group by by_customer.source
),

spreads as (
    select
        by_customer.source,
        sum(power(
            (by_customer.accepted_total - by_customer.accepted * means.accepted_mean) / nullif(means.accepted, 0)
            - (by_customer.offered_total - by_customer.offered * means.offered_mean) / means.offered,
            2
        )) as squares
    from by_customer
    inner join means on by_customer.source = means.source
    group by by_customer.source
),

medians as (
    select
        scores.source,
        median(scores.score) as offered,
        median(case when scores.accepted then scores.score end) as accepted
    from {{ ref('compared_scores') }} as scores
    group by scores.source
)

select
    means.source,
    means.offered,
    means.accepted,
    {{ rounded('means.offered_mean') }} as offered_mean,
    {{ rounded('means.accepted_mean') }} as accepted_mean,
    medians.offered as offered_median,
    medians.accepted as accepted_median,
    {{ rounded('means.accepted_mean - means.offered_mean') }} as difference,
    {{ rounded('sqrt(spreads.squares * means.takers / nullif(means.takers - 1, 0))') }} as error,
    cast(means.takers - 1 as double) as freedom
from means
inner join spreads on means.source = spreads.source
inner join medians on means.source = medians.source
