-- The course of the sales of each product, subclass and class, with all the shop's lines of each
-- period as its `traffic`. `quiet_rate` is the lowest share of the traffic in the three earliest
-- periods, and is null if the history reaches none of them.
-- Grain: level, key.
with traffic as (
    select
        {% for period in range(7) %}
        sum(case when sales.period = {{ period }} then sales.sold end) as traffic_{{ period }}{{ '' if loop.last else ',' }}
        {% endfor %}
    from {{ ref('period_sales') }} as sales
),

by_product as (
    select
        {% for period in range(7) %}
        sum(case when sales.period = {{ period }} then sales.sold else 0 end) as sold_{{ period }},
        {% endfor %}
        sales.product_key
    from {{ ref('period_sales') }} as sales
    group by sales.product_key
),

by_level as (
    {% for level in ['product', 'subclass', 'class'] %}
    select
        {% for period in range(7) %}
        sum(by_product.sold_{{ period }}) as sold_{{ period }},
        {% endfor %}
        count(*) as products,
        '{{ level }}' as level,
        products.{{ level }}_key as unit_key
    from by_product
    inner join {{ ref('products') }} as products on by_product.product_key = products.product_key
    group by products.{{ level }}_key
    {{ '' if loop.last else 'union all' }}
    {% endfor %}
)

select
    by_level.level,
    by_level.unit_key,
    by_level.products,
    {% for period in range(4) %}
    by_level.sold_{{ period }},
    traffic.traffic_{{ period }},
    {% endfor %}
    least(
        {% for period in range(4, 7) %}
        by_level.sold_{{ period }} / traffic.traffic_{{ period }}{{ '' if loop.last else ',' }}
        {% endfor %}
    ) as quiet_rate
from by_level
cross join traffic
