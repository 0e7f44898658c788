-- The products that the `--withheld` file keeps from each customer.
-- Grain: customer, product.
{% if 'withheld' in restrictions | default([]) %}
{{ config(keep=true) }}
select distinct
    customers.customer_key,
    products.product_key
from {{ ref('input_withheld') }} as withheld
inner join {{ ref('customers') }} as customers on withheld.customer_id = customers.customer_id
inner join {{ ref('products') }} as products on withheld.product_id = products.product_id
{% else %}
select
    0 as customer_key,
    0 as product_key
where false
{% endif %}
