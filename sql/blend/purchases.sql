-- What each customer has bought, net of returns: when first, when last, and on how many lines.
-- With `weeks_back`, the sample's purchases as they stood then. With `customer_key`, one customer's.
-- Grain: customer, product.
{% set days_back = 7 * weeks_back | default(0) %}
select
    lines.customer_key,
    lines.product_key,
    max(case when lines.amount > 0 then lines.age end) - {{ days_back }} as first_age,
    min(case when lines.amount > 0 then lines.age end) - {{ days_back }} as last_age,
    cast(count(case when lines.amount > 0 then 1 end) as integer) as times
from {{ ref('lines') }} as lines
{% if days_back %}
inner join {{ ref('blend_sample') }} as sampled on lines.customer_key = sampled.customer_key
where lines.age > {{ days_back }}
{% elif customer_key is defined %}
where lines.customer_key = {{ customer_key | literal }}
{% endif %}
group by lines.customer_key, lines.product_key
having sum(lines.amount) > 0
-- Later sums by customer are several times faster over sorted rows.
order by lines.customer_key
