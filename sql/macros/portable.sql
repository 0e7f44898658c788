{# The constructs that sqlglot cannot carry from one engine to another. Every branch is parsed as
   DuckDB SQL and then translated, like the template around it. #}

{# A seeded whole number below 2^28 for some text. `purpose` keeps different draws independent. #}
{% macro draw(text, purpose, seed=none) -%}
{%- set salt = ((settings.run.seed if seed is none else seed) ~ '/' ~ purpose ~ '/') | literal -%}
{%- set digits = 'substr(md5(' ~ salt ~ ' || ' ~ text ~ '), 1, 7)' -%}
{%- if dialect == 'postgres' -%}
cast(cast('x' || {{ digits }} as bit(28)) as bigint)
{%- elif dialect == 'spark' -%}
cast(conv({{ digits }}, 16, 10) as bigint)
{%- else -%}
cast('0x' || {{ digits }} as bigint)
{%- endif -%}
{%- endmacro %}

{# Text to sort by its bytes, whatever the database's locale. Translation collates every cast. #}
{% macro bytewise(text) -%}
{{ 'cast(' ~ text ~ ' as varchar)' if dialect == 'postgres' else text }}
{%- endmacro %}

{# An aggregate: the nth largest value, or null if there are fewer. #}
{% macro nth_largest(value, n) -%}
{%- if dialect == 'postgres' -%}
(array_agg({{ value }} order by {{ value }} desc))[{{ n }}]
{%- elif dialect == 'spark' -%}
try_element_at(sort_array(collect_list({{ value }}), false), {{ n }})
{%- else -%}
list_extract(max({{ value }}, {{ n }}), {{ n }})
{%- endif -%}
{%- endmacro %}

{# The number of bits set in a bigint. #}
{% macro bits_set(value) -%}
cast(bit_count({{ 'cast(' ~ value ~ ' as bit(64))' if dialect == 'postgres' else value }}) as integer)
{%- endmacro %}

{# Text in small letters without accents. #}
{% macro unaccented(text) -%}
{%- if dialect == 'duckdb' -%}
strip_accents(lower({{ text }}))
{%- else -%}
{%- set accented, plain = guard.plain_letters() -%}
lower(translate(
    regexp_replace({{ text }}, '[\u0300-\u036f]', '', 'g'),
    {{ accented | literal }},
    {{ plain | literal }}
))
{%- endif -%}
{%- endmacro %}
