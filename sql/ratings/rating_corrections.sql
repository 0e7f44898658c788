-- The weighted mean of the neighbours' residuals: the fraction in eq. 1. `damped` adds a constant
-- below the line, so that a few weak neighbours move a prediction only a little.
-- `strongest` packs the product that pulls a list's prediction up most behind the size of its pull.
-- Grain: customer, product. Sarwar et al. (2002), eq. 1.
{% set damping = settings.ratings.damping if predictor == 'damped' else 0 %}
select
    opinions.customer_key,
    opinions.product_key,
    cast(count(*) as integer) as neighbours,
    {% if side == 'product' and wanted == 'unrated_candidates' %}
    max({{ pair('floor(opinions.weight * opinions.residual * 1000000)', 'opinions.neighbour_key') }}) as strongest,
    {% endif %}
    {{ exact_sum('opinions.weight * opinions.residual', 40) }}
    / nullif({{ exact_sum('abs(opinions.weight)', 40) }} + {{ damping | literal }}, 0) as correction
from {{ ref('classical_opinions' if classical and side == 'customer' else side ~ '_opinions') }} as opinions
group by opinions.customer_key, opinions.product_key
