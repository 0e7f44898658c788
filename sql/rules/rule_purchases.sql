-- The subclasses that each of those customers bought from. The unit is a customer, not a basket.
-- Grain: customer, subclass.
select distinct
    sampled.position,
    products.class_key,
    products.subclass_key
from ({{ spend_lines(settings.rules.days) }}) as spend
inner join {{ ref('rule_customers') }} as sampled on spend.customer_key = sampled.customer_key
inner join {{ ref('products') }} as products on spend.product_key = products.product_key
