-- The products that each cluster's customers are scored on: eligible, and rated by enough members.
-- Small data gets all of them. Large data gets those that the cluster likes best, taken in rounds
-- of what the caps would admit, so that one class cannot crowd out the others.
-- Grain: cluster, product.
{% set caps = settings.lists %}
{% set best_first = 'order by liked.promise desc, liked.product_key asc' %}
with opinions as (
    select
        residuals.cluster,
        residuals.product_key,
        residuals.meeting_key,
        count(*) as raters,
        {{ exact_sum('residuals.residual') }} / (count(*) + 10) as lean
    from {{ ref('cluster_residuals') }} as residuals
    group by residuals.cluster, residuals.product_key, residuals.meeting_key
),

quorums as (
    select
        sizes.cluster,
        {{ settings.ratings.min_raters or 'least(5, greatest(2, floor(sizes.size / 10.0)))' }} as quorum
    from {{ ref('cluster_sizes') }} as sizes
),

liked as (
    select
        opinions.cluster,
        opinions.product_key,
        opinions.meeting_key,
        opinions.raters,
        quorums.quorum,
        eligible.class_key,
        eligible.subclass_key,
        eligible.rho,
        {{ rounded('(overall.mean + opinions.lean' ~ (' + biases.bias' if predictor == 'damped' else '') ~ ') * eligible.rho') }}
            as promise
    from opinions
    inner join quorums on opinions.cluster = quorums.cluster
    inner join {{ ref('eligible_products') }} as eligible on opinions.product_key = eligible.product_key
    inner join {{ ref('product_biases') }} as biases on opinions.product_key = biases.product_key
    cross join {{ ref('overall_rating') }} as overall
    where opinions.raters >= quorums.quorum
),

in_rounds as (
    select
        liked.*,
        greatest(
            {% for within, cap in [('', caps.top), (', liked.class_key', caps.per_class), (', liked.subclass_key', caps.per_subclass)] %}
            ceil(cast(row_number() over (partition by liked.cluster{{ within }} {{ best_first }}) as double) / {{ cap }}){{ '' if loop.last else ',' }}
            {% endfor %}
        ) as turn
    from liked
),

-- A candidate costs each customer a row for every rater, and about 40 more to score and sort.
queued as (
    select
        in_rounds.*,
        row_number() over queue as place,
        sum(in_rounds.raters + 40) over queue as work
    from in_rounds
    window queue as (
        partition by in_rounds.cluster
        order by in_rounds.turn asc, in_rounds.promise desc, in_rounds.product_key asc
    )
)

select
    queued.cluster,
    queued.product_key,
    queued.meeting_key,
    queued.quorum,
    queued.rho
from queued
where queued.place <= {{ 50 + 3 * caps.top }} or queued.work <= {{ 2 * settings.ratings.work // customer_count }}
