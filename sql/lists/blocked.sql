-- The products that a customer must not be offered: any that they ever had a line for.
-- Grain: customer, product, with repeats.
{{ config(view=true) }}
select
    lines.customer_key,
    lines.product_key
from {{ ref('lines') }} as lines
