-- The rating that each customer gives an average product. For `pearson` it is their mean. `damped`
-- takes the products' biases out first, and pulls the level toward the overall mean.
-- Grain: customer.
select
    ratings.customer_key,
    {% if predictor == 'damped' %}
    {% set pull = settings.ratings.customer_regularisation | literal %}
    ({{ exact_sum('ratings.value - products.bias', 36) }} + {{ pull }} * min(overall.mean))
    / (count(*) + {{ pull }}) as level
    {% else %}
    {{ exact_sum('ratings.value', 36) }} / count(*) as level
    {% endif %}
from {{ ref('known_ratings') }} as ratings
{% if predictor == 'damped' %}
inner join {{ ref('product_biases') }} as products on ratings.product_key = products.product_key
cross join {{ ref('overall_rating') }} as overall
{% endif %}
group by ratings.customer_key
