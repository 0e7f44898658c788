-- Each class's share of the offers, of the spend on accepted products and of all other spend.
-- Sensitive goods and fees are not told apart from one another.
-- Grain: class. Lawrence et al. (2001), Figure 8.
{{ config(keep=true) }}
with known as (
    select
        products.product_id,
        case when unnamed.is_sensitive or unnamed.is_fee then '(not offered)' else products.class end as class
    from {{ ref('products') }} as products
    left join {{ ref('unnamed_products') }} as unnamed on products.product_key = unnamed.product_key
),

parts as (
    select
        offers.class,
        count(*) as offered,
        coalesce(sum(offers.spend), 0) as accepted,
        0 as other
    from {{ ref('offer_outcomes') }} as offers
    group by offers.class
    union all
    select
        coalesce(known.class, '(no class)') as class,
        0 as offered,
        0 as accepted,
        sum(bought.spend) as other
    from {{ ref('purchases_since') }} as bought
    left join known on bought.product_id = known.product_id
    where not bought.in_control and not bought.was_listed
    group by known.class
)

select
    parts.class,
    {% for part in ['offered', 'accepted', 'other'] %}
    cast(sum(parts.{{ part }}) as double) / nullif(cast(sum(sum(parts.{{ part }})) over () as double), 0)
        as {{ part }}_share{{ '' if loop.last else ',' }}
    {% endfor %}
from parts
group by parts.class
