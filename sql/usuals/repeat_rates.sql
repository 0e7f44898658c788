-- How far each product is one that people buy again, and one that still sells.
-- Grain: product.
{{ config(keep=true) }}
select
    bought.product_key,
    power(cast(sum(bought.days) - count(*) + 2 as double) / (count(*) + 5), 0.25)
    * sqrt((sum(bought.lately) + 2) / (sum(bought.frequency) + 4)) as rate
from {{ ref('usual_products') }} as bought
group by bought.product_key
