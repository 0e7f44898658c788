-- The customer vector: each share of spending, relative to the average customer's.
-- Grain: customer, subclass. Lawrence et al. (2001), eq. 3.
{{ config(view=true) }}
select
    shares.customer_key,
    shares.subclass_key,
    averages.class_key,
    shares.share,
    {% if settings.affinity.profile == 'normalised' %}
    shares.share / averages.share as interest
    {% else %}
    -- Eq. 2 in thousandths: a cosine ignores the scale, and `exact_sum` keeps more digits.
    shares.share * 1000 as interest
    {% endif %}
from {{ ref('spend_shares') }} as shares
inner join {{ ref('average_shares') }} as averages on shares.subclass_key = averages.subclass_key
