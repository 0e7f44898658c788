-- The wanted pairs, each with its estimate (0 to 1 spans the scale; not yet clipped) and its source.
-- Grain: that of the step named by `wanted`. Sarwar et al. (2002), eq. 1.
{% set is_damped = predictor == 'damped' %}
{% set has_products = is_damped and settings.ratings.product_neighbours %}
{{ config(view=true) }}
select
    pairs.*,
    coalesce(by_customers.neighbours, 0) as neighbours,
    {% if wanted == 'unrated_candidates' %}
    {% if has_products %}
    case when by_products.strongest >= 2147483648 then by_products.strongest % 2147483648 else 0 end
    {% else %}
    0
    {% endif %}
        as liked_key,
    {% endif %}
    {% if is_damped %}
    coalesce(customers.level, overall.mean) + coalesce(products.bias, 0)
    + {{ settings.ratings.correction_weight | literal }}
    * (coalesce(by_customers.correction, 0){{ ' + coalesce(by_products.correction, 0)' if has_products else '' }})
    {% else %}
    coalesce(customers.level, overall.mean + products.bias, overall.mean)
    + coalesce(by_customers.correction, 0)
    {% endif %}
        as estimate,
    case
        when by_customers.neighbours > 0 then 'neighbours'
        {% if has_products %}
        when by_products.neighbours > 0 then 'similar products'
        {% endif %}
        {% if is_damped %}
        when customers.level is not null and products.bias is not null then 'biases'
        {% endif %}
        when customers.level is not null then 'customer {{ "bias" if is_damped else "mean" }}'
        when products.bias is not null then 'product {{ "bias" if is_damped else "mean" }}'
        else 'overall mean'
    end as source
from {{ ref(wanted) }} as pairs
cross join {{ ref('overall_rating') }} as overall
left join {{ ref('customer_levels') }} as customers on pairs.customer_key = customers.customer_key
left join {{ ref('product_biases') }} as products on pairs.product_key = products.product_key
left join {{ ref('rating_corrections', side='customer') }} as by_customers
    on pairs.customer_key = by_customers.customer_key and pairs.product_key = by_customers.product_key
{% if has_products %}
left join {{ ref('rating_corrections', side='product') }} as by_products
    on pairs.customer_key = by_products.customer_key and pairs.product_key = by_products.product_key
{% endif %}
