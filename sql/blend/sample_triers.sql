-- Up to 2,500 sampled customers who had bought before `weeks_back` and tried something since.
-- Grain: customer.
select
    sampled.customer_key,
    count(case when purchases.first_age <= {{ 7 * weeks_back | default(4) }} then 1 end) as trials
from {{ ref('blend_sample') }} as sampled
inner join {{ ref('purchases', weeks_back=0) }} as purchases on sampled.customer_key = purchases.customer_key
group by sampled.customer_key, sampled.place
having min(purchases.first_age) <= {{ 7 * weeks_back | default(4) }} and max(purchases.first_age) > {{ 7 * weeks_back | default(4) }}
order by sampled.place
limit 2500
