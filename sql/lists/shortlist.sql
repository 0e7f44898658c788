-- The method's scores with what the caps need. Every method's `_scores` step gives these first
-- four columns, for unblocked offers to the audience only, with rho applied and scores rounded.
-- Grain: customer, product.
{{ config(view=true) }}
select
    scores.customer_key,
    scores.product_key,
    scores.score,
    scores.reason_key,
    products.class_key,
    products.subclass_key
from {{ ref(method ~ '_scores') }} as scores
inner join {{ ref('products') }} as products on scores.product_key = products.product_key
