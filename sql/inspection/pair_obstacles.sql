-- Whatever keeps one product from one customer before any score is looked at, the plainest first.
-- Grain: obstacle.
{% set pair = 'customer_key = %d and product_key = %d' % (customer_key, product_key) %}
{% set given = restrictions | default([]) %}
select
    1 as position,
    'not in the audience' as verdict,
    'the customer is not in the --customers file' as cause
where not exists (
    select 1 from {{ ref('audience') }} as audience where audience.customer_key = {{ customer_key }}
)
{% if method != 'usuals' %}
union all
select
    2 as position,
    'bought' as verdict,
    {% if 'date' in columns %}
    'the customer has bought it, most recently on ' || cast({{ as_of | literal }} - min(lines.age) as varchar) as cause
    {% else %}
    'the customer has bought it' as cause
    {% endif %}
from {{ ref('lines') }} as lines
where {{ pair }}
having count(*) > 0
{% endif %}
union all
select
    3 as position,
    'ineligible' as verdict,
    coalesce(products.withheld, 'its margin, or its class''s weight in lists.emphasis, is not above 0') as cause
from {{ ref('products') }} as products
where
    products.product_key = {{ product_key }}
    and not exists (
        select 1 from {{ ref('eligible_products') }} as eligible where eligible.product_key = {{ product_key }}
    )
{% if 'withheld' in given %}
union all
select
    4 as position,
    'withheld' as verdict,
    'the --withheld file keeps it from this customer' as cause
from {{ ref('withheld_products') }} as withheld
where {{ pair }}
{% endif %}
{% if 'resting' in given %}
union all
select
    5 as position,
    'resting' as verdict,
    'it was listed for this customer in the campaign ' || resting.campaign || ' on '
    || cast(resting.offered_on as varchar) || ', and lists.rest_weeks is {{ settings.lists.rest_weeks }}' as cause
from {{ ref('resting_products') }} as resting
where {{ pair }}
{% endif %}
{% if settings.filters.drops_collapsed(method) and 'date' in columns %}
union all
select
    6 as position,
    'out of season' as verdict,
    'its sales have just collapsed (filters.drop_collapsed)' as cause
from {{ ref('collapsed_products') }} as collapsed
where collapsed.product_key = {{ product_key }}
{% endif %}
{% if 'ranges' in given %}
union all
select
    7 as position,
    'not stocked' as verdict,
    'the customer''s usual store, ' || stores.store_id || ', does not stock it' as cause
from {{ ref('audience') }} as audience
inner join {{ ref('store_ranges') }} as stores on audience.range_key = stores.range_key
where
    audience.customer_key = {{ customer_key }}
    and not exists (
        select 1
        from {{ ref('stocked_products') }} as stocked
        where stocked.range_key = audience.range_key and stocked.product_key = {{ product_key }}
    )
{% endif %}
