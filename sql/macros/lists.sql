{# True where `column` is one of `names`, in any case. #}
{% macro named(column, names) -%}
{% if names -%}
lower({{ column }}) in ({% for name in names %}lower({{ name | literal }}){{ '' if loop.last else ', ' }}{% endfor %})
{%- else -%}
false
{%- endif %}
{%- endmacro %}

{# True where the customer may be offered the product. Every method filters its scores by this. #}
{% macro not_blocked(customer_key, product_key) -%}
not exists (
    select 1
    from {{ ref('blocked') }} as blocked
    where blocked.customer_key = {{ customer_key }} and blocked.product_key = {{ product_key }}
)
{%- endmacro %}

{# An optional column of the catalogue, or `otherwise` if the catalogue lacks it. #}
{% macro optional(table, column, type, otherwise='null') -%}
cast({{ table ~ '.' ~ column if column in columns else otherwise }} as {{ type }})
{%- endmacro %}
