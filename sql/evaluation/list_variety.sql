-- How varied one method's lists are at one date.
-- Grain: one row.
select
    listed.products,
    listed.products / nullif(eligible.products, 0) as coverage,
    {% for level in ['subclass', 'class'] %}
    {% if truth_of[method] == 'new' %}
    (select cast(novelty.in_new_{{ level }} as double) / nullif(novelty.listed, 0) from {{ ref('novelty') }} as novelty)
    {% else %}
    cast(null as double)
    {% endif %}
        as new_{{ level }}_share{{ ',' if loop.first }}
    {% endfor %}
from (
    select cast(count(distinct lists.product_key) as double) as products from {{ ref('judged_lists') }} as lists
) as listed
cross join (select count(*) as products from {{ ref('eligible_products') }} as eligible) as eligible
