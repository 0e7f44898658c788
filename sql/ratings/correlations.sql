-- The correlation of two customers' residuals over the products that both rated (`side` is
-- customer), or of two products' over the customers who rated both. `damped` keeps the positive
-- ones and shrinks those that rest on few ratings.
-- Grain: pair, the lower key first. Sarwar et al. (2002), section 2.
{% set source = ref('cluster_residuals' if side == 'customer' else 'sampled_residuals') %}
with sums as (
    select
        ours.{{ side }}_key as low_key,
        theirs.{{ side }}_key as high_key,
        count(*) as shared,
        {{ exact_sum('ours.residual * theirs.residual', 40) }} as agreement,
        {{ exact_sum('ours.residual * ours.residual', 40) }} as our_spread,
        {{ exact_sum('theirs.residual * theirs.residual', 40) }} as their_spread
    from {{ source }} as ours
    inner join {{ source }} as theirs
        on ours.meeting_key = theirs.meeting_key and ours.{{ side }}_key < theirs.{{ side }}_key
    group by ours.{{ side }}_key, theirs.{{ side }}_key
),

correlated as (
    select
        sums.low_key,
        sums.high_key,
        sums.shared,
        sums.agreement / nullif(sqrt(sums.our_spread * sums.their_spread), 0) as correlation
    from sums
    where sums.shared >= 2
)

-- A correlation of zero comes out as rounding noise, which must not count as a neighbour.
select
    correlated.low_key,
    correlated.high_key,
    {% if predictor == 'damped' %}
    correlated.correlation * correlated.shared
    / (correlated.shared + {{ settings.ratings.shrinkage | literal }}) as weight
    {% else %}
    correlated.correlation as weight
    {% endif %}
from correlated
where {{ 'correlated.correlation' if predictor == 'damped' else 'abs(correlated.correlation)' }} > 1e-7
