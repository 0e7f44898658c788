-- The customers to score, with their taste, its group and their range. With `weeks_back`, those of
-- the sample who went on to try something.
-- Grain: customer.
{% set days_back = 7 * weeks_back | default(0) %}
{{ config(view=true) }}
select
    tastes.*,
    nearest.taste_group,
    {{ '0' if days_back else 'audience.range_key' }} as range_key
from {{ ref('customer_tastes') }} as tastes
inner join {{ ref('taste_groups') }} as nearest on tastes.customer_key = nearest.customer_key
{% if days_back %}
inner join {{ ref('sample_triers') }} as triers on tastes.customer_key = triers.customer_key
{% else %}
inner join {{ ref('audience') }} as audience on tastes.customer_key = audience.customer_key
{% endif %}
