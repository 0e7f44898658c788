-- The ratings that stand.
-- Grain: customer, product.
{{ config(view=true) }}
select
    judged.customer_id,
    {{ product_id_of('judged') }} as product_id,
    judged.rating
from {{ ref('judged_ratings') }} as judged
where judged.cause is null
