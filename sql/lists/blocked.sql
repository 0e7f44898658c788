-- The products that a customer must not be offered: any that they ever had a line for, that are
-- withheld from them, or that are resting after a campaign.
-- Grain: customer, product, with repeats.
{{ config(view=true) }}
select
    lines.customer_key,
    lines.product_key
from {{ ref('lines') }} as lines
{% for kind in ['withheld', 'resting'] if kind in restrictions | default([]) %}
union all
select
    {{ kind }}.customer_key,
    {{ kind }}.product_key
from {{ ref(kind ~ '_products') }} as {{ kind }}
{% endfor %}
