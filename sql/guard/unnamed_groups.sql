-- The classes and subclasses that no reason or label may name: those that hold sensitive goods, of
-- which even a harmless name could give a purchase away, and those with no product that may be named.
-- Grain: level, key.
{% for level in ['class', 'subclass'] %}
select
    '{{ level }}' as level,
    products.{{ level }}_key as group_key,
    count(case when unnamed.is_fee then 1 end) = count(*) as is_fees
from {{ ref('products') }} as products
left join {{ ref('unnamed_products') }} as unnamed on products.product_key = unnamed.product_key
where products.{{ level }}_key is not null
group by products.{{ level }}_key
having count(case when unnamed.is_sensitive then 1 end) > 0 or count(unnamed.product_key) = count(*)
{{ 'union all' if loop.first else '' }}
{% endfor %}
