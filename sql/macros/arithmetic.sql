{# A sum of doubles that does not depend on the order of the rows. Each term is rounded to a
   multiple of 2^-bits, so no addition rounds while the total stays below 2^(53 - bits). #}
{% macro exact_sum(value, bits=30) -%}
{%- set scale = (2.0 ** bits) | literal -%}
sum(floor(({{ value }}) * {{ scale }} + 0.5)) / {{ scale }}
{%- endmacro %}

{# A score at nine decimals, so that every engine ranks alike. #}
{% macro rounded(score) -%}
floor(({{ score }}) * 1000000000 + 0.5) / 1000000000
{%- endmacro %}

{# The keys of a seeded sample of at most `size` customers, numbered from 0 as `position`.
   `among` is a table with a row for each customer who may be drawn. #}
{% macro sample_customers(size, purpose, among=none) -%}
select
    drawn.customer_key,
    cast(row_number() over (order by drawn.customer_key) - 1 as integer) as position
from (
    select customers.customer_key
    from {{ ref('customers') }} as customers
    {% if among %}
    where customers.customer_key in (select pool.customer_key from {{ among }} as pool)
    {% endif %}
    order by {{ draw('customers.customer_id', purpose) }}, customers.customer_key
    limit {{ size }}
) as drawn
{%- endmacro %}

{# Two keys as one number. Joining on it is faster, and fixes the order of the joins: DuckDB
   misjudges joins on several columns and may start with the one that multiplies rows. #}
{% macro pair(one, other) -%}
cast({{ one }} as bigint) * 2147483648 + {{ other }}
{%- endmacro %}
