{# The lines that count as spend in the last `days` days, each with a positive amount. Only a
   customer and product with a return need netting, which saves grouping all the other lines. #}
{% macro spend_lines(days) -%}
select
    lines.customer_key,
    lines.product_key,
    lines.amount
from {{ ref('lines') }} as lines
anti join {{ ref('returned_products') }} as returned
    on lines.customer_key = returned.customer_key and lines.product_key = returned.product_key
where lines.age <= {{ days }} and lines.amount > 0
union all
select
    lines.customer_key,
    lines.product_key,
    cast(sum(lines.amount) as decimal(18, 4)) as amount
from {{ ref('lines') }} as lines
inner join {{ ref('returned_products') }} as returned
    on lines.customer_key = returned.customer_key and lines.product_key = returned.product_key
where lines.age <= {{ days }}
group by lines.customer_key, lines.product_key
having sum(lines.amount) > 0
{%- endmacro %}
