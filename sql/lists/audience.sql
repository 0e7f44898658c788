-- The customers who get a list, and the range that each may be offered. Range 0 is everything.
-- Grain: customer.
{% set given = restrictions | default([]) %}
{% set narrowed = 'customers' in given or 'ranges' in given %}
{{ config(view=not narrowed, keep=narrowed) }}
select
    customers.customer_key,
    {{ 'coalesce(stores.range_key, 0)' if 'ranges' in given else 0 }} as range_key
from {{ ref('customers') }} as customers
{% if 'ranges' in given %}
left join {{ ref('usual_stores') }} as usual on customers.input_id = usual.input_id
left join {{ ref('store_ranges') }} as stores on usual.store_id = stores.store_id
{% endif %}
{% if 'customers' in given %}
where customers.customer_id in (select wanted.customer_id from {{ ref('input_customers') }} as wanted)
{% endif %}
