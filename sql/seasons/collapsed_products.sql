-- The products whose sales have just collapsed, or whose subclass's or class's have. A fall in lines
-- counts only if the buyers fell too, so that one large order proves nothing. A product escapes its
-- group's fall if it is new, is holding its own sales, or sells the year round.
-- Grain: product. Lawrence et al. (2001), section 3.5, did this by hand after Easter.
{% if settings.filters.drops_collapsed(method | default(none)) and 'date' in columns %}
{{ config(keep=true) }}
with members as (
    {% for level in ['product', 'subclass', 'class'] %}
    select
        falling.level,
        falling.unit_key,
        products.product_key,
        products.is_new
    from {{ ref('falling_sales') }} as falling
    inner join {{ ref('products') }} as products on falling.unit_key = products.{{ level }}_key
    where falling.level = '{{ level }}'
    {{ '' if loop.last else 'union all' }}
    {% endfor %}
),

visits as (
    select distinct
        members.level,
        members.unit_key,
        lines.customer_key,
        floor((lines.age - 1) / 7.0) as week
    from {{ ref('lines') }} as lines
    inner join members on lines.product_key = members.product_key
    where lines.age <= 28 and lines.amount > 0
),

buyers as (
    select
        visits.level,
        visits.unit_key,
        count(case when visits.week = 0 then 1 end) as last_week,
        greatest(
            {% for week in [1, 2, 3] %}
            count(case when visits.week = {{ week }} then 1 end){{ '' if loop.last else ',' }}
            {% endfor %}
        ) as at_peak
    from visits
    group by visits.level, visits.unit_key
)

select distinct members.product_key
from members
inner join buyers on members.level = buyers.level and members.unit_key = buyers.unit_key
left join {{ ref('sales_trends') }} as own on members.product_key = own.unit_key and own.level = 'product'
where
    buyers.at_peak >= 5
    and buyers.last_week * 3 <= buyers.at_peak * 2
    and (
        members.level = 'product'
        or not coalesce(
            members.is_new
            or (own.sold_0 >= 3 and own.sold_0 >= greatest(own.sold_1, own.sold_2, own.sold_3))
            or (own.sold_0 > 0 and own.quiet_rate * 6 > greatest(
                {% for week in [1, 2, 3] %}
                own.sold_{{ week }} / own.traffic_{{ week }}{{ '' if loop.last else ',' }}
                {% endfor %}
            )),
            false
        )
    )
{% else %}
select 0 as product_key
where false
{% endif %}
