-- Whether the product's column only numbers the lines: it counts up in each order (1, 2, 3, or from 0,
-- or in tens), or it hardly repeats though the products do. A header that the user has named is believed.
-- And whether the catalogue goes by the lines' other product column instead.
-- Grain: one row.
{% set witness = ['other_product_id', 'name'] | select('in', header) | first | default('') %}
with numbered as (
    select
        lines.order_id,
        case when regexp_full_match(cast(lines.product_id as varchar), '[0-9]{1,4}') then cast(lines.product_id as integer) end as number
    from {{ ref('first_lines') }} as lines
),

orders as (
    select
        count(distinct numbered.number) as numbers,
        min(numbered.number) as first_number,
        max(numbered.number) as last_number
    from numbered
    group by numbered.order_id
),

counting as (
    select
        count(case when orders.numbers > 1 then 1 end) as of_several,
        avg(case
            when orders.first_number in (0, 1) and orders.last_number = orders.first_number + orders.numbers - 1 then 1
            when orders.first_number = 10 and orders.last_number = 10 * orders.numbers then 1
            else 0
        end) as share
    from orders
),

ids as (
    select
        count(lines.product_id) as lines,
        count(distinct lines.product_id) as products,
        {% if witness %}
        count(lines.{{ witness }}) - count(distinct lines.{{ witness }}) as witnessed_repeats
        {% else %}
        0 as witnessed_repeats
        {% endif %}
    from {{ ref('first_lines') }} as lines
)

select
    {% if catalogue and witness == 'other_product_id' and 'product_id' not in mapped %}
    {% for role in ['product_id', witness] %}
    {{ 'not' if loop.first else 'and' }} exists (
        select 1
        from {{ ref('first_lines') }} as lines
        inner join {{ catalogue }} as listed on cast(lines.{{ role }} as varchar) = cast(listed.product_id as varchar)
    )
    {% endfor %}
        as other_is_listed,
    {% else %}
    false as other_is_listed,
    {% endif %}
    {% if 'product_id' in mapped or export.name %}
    false as numbers_lines
    {% else %}
    (counting.share >= 0.95 and counting.of_several >= {{ 1 if witness == 'other_product_id' else 20 }})
    or ids.products >= greatest(0.98 * ids.lines, 500)
    or ids.witnessed_repeats > {{ 0 if witness == 'other_product_id' else 50 }} + 10 * (ids.lines - ids.products) as numbers_lines
    {% endif %}
from counting
cross join ids
