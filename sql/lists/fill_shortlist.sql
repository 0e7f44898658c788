-- Each short list, followed by the best-sellers that might complete it.
-- Grain: customer, product, `filled`.
{{ config(view=true) }}
{% for step, filled in [('picks', 'false'), ('fill_scores', 'true')] %}
select
    scores.customer_key,
    scores.product_key,
    scores.score,
    scores.reason_key,
    products.class_key,
    products.subclass_key,
    {{ filled }} as filled
from {{ ref(step) }} as scores
inner join {{ ref('products') }} as products on scores.product_key = products.product_key
{% if loop.first %}
inner join {{ ref('short_lists') }} as short on scores.customer_key = short.customer_key
union all
{% endif %}
{% endfor %}
