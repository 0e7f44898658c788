-- The products that one product's buyers also paid for: how many of them did, and what share of all
-- customers did. The buyers are sampled apart from the rest, so that a rare product keeps them all.
-- Grain: product.
with buyers as (
    {{ sample_customers(settings.related.max_customers, 'buyers', among=ref('product_buyers')) }}
),

{% for name, purchases in [('among_buyers', 'lines'), ('among_all', 'basket_sample')] %}
{{ name }} as (
    select
        purchases.product_key,
        count(distinct purchases.customer_key) as customers
    from {{ ref(purchases) }} as purchases
    {% if loop.first %}
    inner join buyers on purchases.customer_key = buyers.customer_key
    where purchases.amount > 0
    {% endif %}
    group by purchases.product_key
),

{% endfor %}
sizes as (
    select
        (select count(distinct sampled.customer_key) from {{ ref('basket_sample') }} as sampled) as sampled,
        (select count(*) from {{ ref('customers') }} as customers) as customers
)

select
    among_buyers.product_key,
    among_buyers.customers as together,
    -- The sample may miss a rare product, which has at least the buyers that were just counted.
    greatest(
        cast(coalesce(among_all.customers, 1) as double) / greatest(sizes.sampled, 1),
        cast(among_buyers.customers as double) / sizes.customers
    ) as usual_share
from among_buyers
left join among_all on among_buyers.product_key = among_all.product_key
cross join sizes
