-- The products that may be offered, with rho: the margin factor times the class's emphasis.
-- A product with no margin counts as average. One whose rho is 0 is never offered.
-- Grain: product. Lawrence et al. (2001), eq. 10.
{% set exponent = settings.lists.margin_exponent %}
with weighted as (
    select
        products.product_key,
        products.class_key,
        products.subclass_key,
        products.is_new,
        cast(1 as double)
        {% if exponent %}
        * case
            when products.margin is null then 1
            when products.margin <= 0 then 0
            else power(products.margin / mean.margin, {{ exponent | literal }})
        end
        {% endif %}
        {% for class, weight in settings.lists.emphasis.items() %}
        * case when {{ named('products.class', [class]) }} then {{ weight | literal }} else 1 end
        {% endfor %}
            as rho
    from {{ ref('products') }} as products
    {% if exponent %}
    cross join (
        select {{ exact_sum('greatest(priced.margin, 0)', 24) }} / count(*) as margin
        from {{ ref('products') }} as priced
        where priced.margin is not null
    ) as mean
    {% endif %}
    where products.withheld is null
)

select
    weighted.product_key,
    weighted.class_key,
    weighted.subclass_key,
    weighted.is_new,
    weighted.rho
from weighted
where weighted.rho > 0
