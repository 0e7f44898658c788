-- Every signal for each customer's candidates, whether bought or not. `blend_priors` says what they
-- mean. A signal that the data cannot give is 0.
-- Grain: customer, product.
{% set has_shelves = ('class' in columns or 'subclass' in columns) and 'shelf_known' not in settings.blend.without %}
{{ config(view=true) }}
with pairs as (
    select
        customers.customer_key,
        products.product_key,
        products.class_key,
        products.subclass_key,
        products.rho,
        products.is_new,
        products.demand,
        products.reach,
        products.loyalty,
        products.shelf_share,
        customers.breadth * (products.loyalty - 0.5) as staple,
        {{ taste_lift('customers', 'products') | indent(8) }} as lift
    from {{ ref('blend_pairs') }} as scored
    inner join {{ ref('customer_tastes') }} as customers on scored.customer_key = customers.customer_key
    inner join {{ ref('blend_products') }} as products on scored.product_key = products.product_key
)

select
    pairs.customer_key,
    pairs.product_key,
    pairs.class_key,
    pairs.subclass_key,
    pairs.rho,
    pairs.is_new,
    pairs.lift,
    pairs.demand,
    pairs.reach,
    pairs.loyalty,
    pairs.staple,
    ln((greatest(1 + pairs.lift, 0) + 0.5) / 1.5) as taste,
    pairs.lift / (abs(pairs.lift) + 0.3) as leaning,
    pairs.shelf_share,
    {{ 'case when shelves.subclass_key is null then 0 else 1 end' if has_shelves else 0 }} as shelf_known
from pairs
{% if has_shelves %}
left join {{ ref('known_shelves') }} as shelves
    on {{ pair('pairs.customer_key', 'pairs.subclass_key') }} = {{ pair('shelves.customer_key', 'shelves.subclass_key') }}
{% endif %}
