-- The ratings that were read and are not in `input_ratings`, each with its cause.
-- Grain: rating given.
{{ config(keep=true) }}
select
    judged.cause,
    cast(judged.customer_id as varchar) as customer_id,
    cast(judged.product_id as varchar) as product_id,
    judged.rating
from {{ ref('judged_ratings') }} as judged
where judged.cause is not null
