-- Each class's share of the offers, of the spend on accepted products and of all other spend.
-- Without a taxonomy in the files, the last run's is used.
-- Grain: class. Lawrence et al. (2001), Figure 8.
{% set taxonomy = 'catalogue' if 'class' in columns or 'subclass' in columns else 'last_products' %}
{{ config(keep=true) }}
with parts as (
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
    left join {{ ref(taxonomy) }} as known on bought.product_id = known.product_id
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
