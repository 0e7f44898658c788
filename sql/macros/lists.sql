{# True where `column` is one of `names`, in any case. #}
{% macro named(column, names) -%}
{% if names -%}
lower({{ column }}) in ({% for name in names %}lower({{ name | literal }}){{ '' if loop.last else ', ' }}{% endfor %})
{%- else -%}
false
{%- endif %}
{%- endmacro %}

{# A join that drops the rows whose customer must not be offered the product. Every method's scores
   pass through it. `customers` and `products` are tables that hold all the keys in play, and spare
   the join the rest of the history. #}
{% macro without_blocked(customer_key, product_key, customers=none, products=none) -%}
anti join (
    select blocked.customer_key, blocked.product_key
    from {{ ref('blocked') }} as blocked
    {% for table, key in [(customers, 'customer_key'), (products, 'product_key')] if table %}
    {{ 'where' if loop.first else 'and' }} blocked.{{ key }} in (select in_play.{{ key }} from {{ table }} as in_play)
    {% endfor %}
) as blocked on {{ customer_key }} = blocked.customer_key and {{ product_key }} = blocked.product_key
{%- endmacro %}

{# An optional column of the catalogue, or `otherwise` if the catalogue lacks it. #}
{% macro optional(table, column, type, otherwise='null') -%}
cast({{ table ~ '.' ~ column if column in columns else otherwise }} as {{ type }})
{%- endmacro %}
