-- How far the side files and the earlier campaigns narrowed the run, and how well their ids matched.
-- Grain: name.
select 'newcomers' as name, count(*) as number
from {{ ref('customers') }} as customers
where customers.input_id is null
{% if 'withheld' in restrictions %}
union all
select 'withheld' as name, count(*) as number
from {{ ref('withheld_products') }} as withheld
union all
select 'withheld unknown' as name, count(*) as number
from {{ ref('input_withheld') }} as withheld
left join {{ ref('customers') }} as customers on withheld.customer_id = customers.customer_id
left join {{ ref('products') }} as products on withheld.product_id = products.product_id
where customers.customer_key is null or products.product_key is null
{% endif %}
{% if 'resting' in restrictions %}
union all
select 'resting' as name, count(*) as number
from {{ ref('resting_products') }} as resting
{% endif %}
{% if 'ranges' in restrictions %}
union all
select 'without range' as name, count(*) as number
from {{ ref('audience') }} as audience
where audience.range_key = 0
union all
select 'known stores' as name, count(*) as number
from {{ ref('store_ranges') }} as stores
where stores.store_id in (select usual.store_id from {{ ref('usual_stores') }} as usual)
union all
select 'known stock' as name, count(*) as number
from {{ ref('input_ranges') }} as ranges
inner join {{ ref('products') }} as products on ranges.product_id = products.product_id
{% endif %}
