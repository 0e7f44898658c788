-- Who bought what in the last `candidates.days` days.
-- Grain: customer, product.
select distinct
    spend.customer_key,
    spend.product_key
from ({{ spend_lines(settings.candidates.days) }}) as spend
