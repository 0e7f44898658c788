{# A name as the guard compares it: small letters without accents, a space around each word, and a
   comma between the items of a list. "Bières/Cidres 33cl" is " bieres , cidres cl ". #}
{% macro plain_name(name) -%}
regexp_replace(
    regexp_replace(
        ' ' || replace({{ unaccented('substr(' ~ name ~ ', 1, 200)') | indent(8) }}, 'ß', 'ss') || ' ',
        {{ guard.LIST_MARKS | literal }}, ' , ', 'g'
    ),
    {{ guard.BETWEEN_WORDS | literal }}, ' ', 'g'
)
{%- endmacro %}

{# Long text, from its pieces. #}
{% macro joined(pieces) -%}
({{ pieces | map('literal') | join('\n|| ') }})
{%- endmacro %}

{# True where the class or subclass of this key may be named in a reason or a label. #}
{% macro may_name(level, key) -%}
{{ key }} not in (select unnamed.group_key from {{ ref('unnamed_groups') }} as unnamed where unnamed.level = '{{ level }}')
{%- endmacro %}
