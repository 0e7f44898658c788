-- The ratings that stand.
-- Grain: customer, product.
{{ config(view=true) }}
select
    judged.customer_id,
    {{ 'cast(judged.product_id as varchar)' if as_text else 'judged.product_id' }} as product_id,
    judged.rating
from {{ ref('judged_ratings') }} as judged
where judged.cause is null
