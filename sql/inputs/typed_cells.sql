-- A source's standard columns, typed, with null for every blank. Sales get their `amount`: as
-- given, or quantity times price, or 1 for a sale and -1 for a return.
-- Grain: line.
{{ config(view=as_view) }}
{% macro typed(role) -%}
{%- set cell, type, kind = 'cells.' ~ role, types[role], kinds[role] -%}
{%- if type == 'text' -%}
{#- Names that look the same must be one class, however their accents and spaces are stored. -#}
{%- set normal = "nfc_normalize(replace(replace(" ~ cell ~ ", chr(0), ''), chr(160), ' '))" -%}
{%- set trimmed = 'trim(' ~ (normal if dialect == 'duckdb' else cell) ~ ')' -%}
case when {{ trimmed }} not in ({{ blanks | literal }}) then {{ trimmed }} end
{%- elif type == 'parsed' or kind == 'time' -%}
{{ cell }}
{%- elif kind == 'date' -%}
cast({{ "timezone('UTC', " ~ cell ~ ')' if type == 'zoned' and dialect == 'duckdb' else cell }} as date)
{%- elif kind == 'number' and type == 'float' -%}
nullif(cast({{ cell }} as double), cast('NaN' as double))
{%- elif kind == 'number' and role != 'amount' -%}
cast({{ cell }} as double)
{%- elif kind == 'id' -%}
cast({{ cell }} as bigint)
{%- else -%}
{{ cell }}
{%- endif -%}
{%- endmacro %}
select
    {% if ordered %}
    {{ 'row_number() over ()' if dialect == 'duckdb' else '0' }} as position,
    {% endif %}
    {% if 'amount' in types %}
    {{ typed('amount') }} as amount,
    {% elif 'quantity' in types and 'unit_price' in types %}
    -- Some tills mark a return in both columns.
    abs({{ typed('quantity') }} * {{ typed('unit_price') }})
    * case when cells.quantity < 0 or cells.unit_price < 0 then -1 else 1 end as amount,
    {% elif 'unit_price' in types %}
    {{ typed('unit_price') }} as amount,
    {% elif 'quantity' in types %}
    case when cells.quantity < 0 then -1 else 1 end as amount,
    {% elif 'customer_id' in types and not ordered %}
    1 as amount,
    {% endif %}
    {% for role in types if role not in ('amount', 'quantity', 'unit_price') %}
    {{ typed(role) }} as {{ role }}{{ '' if loop.last else ',' }}
    {% endfor %}
from (
{{ cells }}
) as cells
