{# The constructs that sqlglot cannot carry from one engine to another. #}

{# A seeded whole number below 2^28 for some text. `purpose` keeps different draws independent. #}
{% macro draw(text, purpose) -%}
{%- set salt = (settings.run.seed ~ '/' ~ purpose ~ '/') | literal -%}
{%- set digits = 'substr(md5(' ~ salt ~ ' || ' ~ text ~ '), 1, 7)' -%}
cast('0x' || {{ digits }} as bigint)
{%- endmacro %}

{# Text to sort by its bytes, whatever the database's locale. #}
{% macro bytewise(text) -%}
{{ text }}
{%- endmacro %}

{# An aggregate: the nth largest value, or null if there are fewer. #}
{% macro nth_largest(value, n) -%}
list_extract(max({{ value }}, {{ n }}), {{ n }})
{%- endmacro %}

{# The number of bits set in a bigint. #}
{% macro bits_set(value) -%}
cast(bit_count({{ value }}) as integer)
{%- endmacro %}
