-- Every signal for each customer's candidates, whether bought or not. `blend_priors` says what they
-- mean. A signal that the data cannot give is 0.
-- Grain: customer, product.
{% set has_shelves = ('class' in columns or 'subclass' in columns) and 'shelf_known' not in settings.blend.without %}
{% set has_brands = 'brand' in columns and 'brand' not in settings.blend.without %}
{{ config(view=true) }}
with pairs as (
    select
        customers.customer_key,
        products.product_key,
        products.class_key,
        products.subclass_key,
        {% if has_brands %}
        products.brand_key,
        {% endif %}
        products.rho,
        products.is_new,
        products.demand,
        products.reach,
        products.loyalty,
        products.shelf_share,
        customers.breadth * (products.loyalty - 0.5) as staple,
        {{ taste_lift('customers', 'products') }} as lift
    from {{ ref('blend_customers') }} as customers
    inner join {{ ref('scored_products') }} as products
        on customers.range_key = products.range_key and customers.taste_group = products.taste_group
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
    {% if has_shelves %}
    case when shelves.products is null then 0 else 1 end as shelf_known,
    coalesce(ln(cast(shelves.products as double)), 0) as shelf_variety,
    coalesce(14 / cast(14 + shelves.last_age as double), 0) as shelf_lately,
    {% else %}
    0 as shelf_known,
    0 as shelf_variety,
    0 as shelf_lately,
    {% endif %}
    {{ 'coalesce(ln(cast(1 + brands.products as double)), 0)' if has_brands else 0 }} as brand
from pairs
{% if has_shelves %}
left join {{ ref('shelf_habits') }} as shelves
    on pairs.customer_key = shelves.customer_key and pairs.subclass_key = shelves.subclass_key
{% endif %}
{% if has_brands %}
left join {{ ref('brand_habits') }} as brands
    on pairs.customer_key = brands.customer_key and pairs.brand_key = brands.brand_key
{% endif %}
