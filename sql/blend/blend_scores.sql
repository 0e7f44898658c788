-- Rho times the exponential of the sum of the terms. The reason is the personal term that raises the
-- score most, if any raises it by a tenth; `blend_reasons` puts it in words.
-- Grain: customer, product.
{% set names = blend_model | map('first') | list + ['variety'] + ['affinity'] * (settings.blend.discovery > 0) %}
{{ config(view=true) }}
select
    terms.customer_key,
    terms.product_key,
    {{ rounded('terms.rho * exp(\n        terms.' ~ names | join('\n        + terms.') ~ '\n    )') }} as score,
    terms.product_key * 4 + case
        when terms.is_new then 0
        when terms.lift > 0 and terms.taste + terms.leaning > greatest(terms.shelf_known, 0.1) then 1
        when terms.shelf_known > 0.1 then 2
        else 3
    end as reason_key
from {{ ref('blend_terms') }} as terms
{{ without_blocked('terms.customer_key', 'terms.product_key', products=ref('scored_products')) }}
