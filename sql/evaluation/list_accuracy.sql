-- How well each judged customer was served by one method at one date. No list scores 0.
-- Grain: customer.
{% set discount = 'ln(cast(2 as double)) / ln(cast(%s + 1 as double))' %}
with found as (
    select
        lists.customer_key,
        count(*) as listed,
        cast(sum(lists.hit) as double) as hits,
        {{ exact_sum('lists.hit * ' ~ discount % 'lists.rank', 40) }} as gain
    from {{ ref('judged_lists') }} as lists
    group by lists.customer_key
),

ideal as (
    select
        ranks.place,
        sum({{ discount % 'ranks.place' }}) over (order by ranks.place) as gain
    from (values ({{ range(1, settings.lists.top + 1) | join('), (') }})) as ranks (place)
)

select
    customers.customer_id,
    coalesce(found.hits / found.listed, 0) as "precision",
    coalesce(found.hits / judged.purchases, 0) as recall,
    coalesce(found.gain / ideal.gain, 0) as ndcg,
    cast(case when found.hits > 0 then 1 else 0 end as double) as hit_rate
from {{ ref('judged_customers') }} as judged
inner join {{ ref('customers') }} as customers on judged.customer_key = customers.customer_key
inner join ideal on least(judged.purchases, {{ settings.lists.top }}) = ideal.place
left join found on judged.customer_key = found.customer_key
where judged.truth = '{{ truth_of[method] }}'
