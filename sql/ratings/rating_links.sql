-- The correlations, read from either end.
-- Grain: customer and neighbour, or product and neighbour.
{{ config(view=true) }}
{% for own, other in [('low', 'high'), ('high', 'low')] %}
select
    pairs.{{ own }}_key as {{ side }}_key,
    pairs.{{ other }}_key as neighbour_key,
    pairs.weight
from {{ ref('correlations') }} as pairs
{{ 'union all' if loop.first else '' }}
{% endfor %}
