{# The columns that recsys reads from each file, sheet or table of a source, by their standard names.
   Empty rows and repeats of the header are not lines. #}
{% macro source_cells() -%}
{% for part, found in parts %}
select
    {% if several_files %}
    {{ parts[:loop.index0] | map('first') | map(attribute='labels') | map('length') | sum }}
    {{- ' + cast(source.file_index as integer)' if part.labels | length > 1 }} as file,
    {% endif %}
    {% for role, type in types.items() %}
    {% set cell = 'source.' ~ found[role].name | identifier if role in found else 'null' %}
    {{ 'cast(' ~ cell ~ ' as varchar)' if type == 'text' else cell }} as {{ role }}{{ '' if loop.last else ',' }}
    {% endfor %}
from {{ part.scan }} as source
{% if part.grid %}
where
    case
        {% set texts = found.values() | selectattr('type', 'eq', 'text') | list %}
        {% if texts %}
        {% set first = 'source.' ~ texts[0].name | identifier %}
        when {{ first }} = {{ texts[0].header | literal }}
            then source.{{ texts[-1].name | identifier }} is distinct from {{ texts[-1].header | literal }}
        when ascii({{ first }}) > 32 then true
        {% endif %}
        {% for column in part.columns %}
        when trim(cast(source.{{ column.name | identifier }} as varchar)) != '' then true
        {% endfor %}
        else false
    end
{% endif %}
{{ '' if loop.last else 'union all' }}
{% endfor %}
{%- endmacro %}

{# A cell of text that is written in the plainest way, as its value. Otherwise null. #}
{% macro plain_value(cell, kind) -%}
{%- if kind == 'id' -%}
case when cast(try_cast({{ cell }} as bigint) as varchar) = {{ cell }} then cast({{ cell }} as bigint) end
{%- elif kind == 'number' -%}
{#- Not 1.234, whose point may mark thousands. -#}
{%- set decimals = '' if settings.input.decimal_mark == ',' else '(\\.(\\d\\d?|\\d{4,}))?' -%}
case when regexp_full_match({{ cell }}, '-?\d+{{ decimals }}') then cast({{ cell }} as double) end
{%- elif kind == 'date' -%}
case when {{ 'false' if settings.input.date_format else cell ~ " like '20__-__-__%'" }} then try_cast({{ cell }} as date) end
{%- else -%}
case when lower({{ cell }}) in ('true', 'false') then cast({{ cell }} as boolean) end
{%- endif -%}
{%- endmacro %}

{# Any other cell is read by its spelling. That of a date leaves out the time, so there are few. #}
{% macro spelling_of(cell, kind) -%}
{%- if kind == 'date' and not settings.input.date_format -%}
regexp_replace({{ cell }}, '[ T,:]\s*\d\d?[:.]\d\d.*$', '')
{%- else -%}
{{ cell }}
{%- endif -%}
{%- endmacro %}

{# A column's distinct spellings, each with its trimmed `text`, which is null for a blank. #}
{% macro spellings(role, blanks, where='true') -%}
{%- set text = "trim(found.spelling, ' ' || chr(9) || chr(10) || chr(13) || chr(160) || chr(0))" -%}
select
    found.spelling,
    case
        when {{ text }}
        not in ({{ blanks | literal }}, 'None')
            then {{ text }}
    end as text
from (
    select distinct cells.{{ role }}_spelling as spelling
    from {{ ref('plain_cells') }} as cells
    where cells.{{ role }}_spelling is not null and {{ where }}
) as found
{%- endmacro %}

{# A word without its case, spacing and punctuation, as recsys/inputs/vocabulary.toml has them. #}
{% macro bare_word(text) -%}
regexp_replace(lower({{ text }}), '^wc-|[ _.-]', '', 'g')
{%- endmacro %}

{# The product's id. It stays an integer only if it is one in every input. #}
{% macro product_id_of(table) -%}
{{ 'cast(' ~ table ~ '.product_id as varchar)' if as_text else table ~ '.product_id' }}
{%- endmacro %}

{# What tells a line's order from the others. Tills reuse their numbers, so the day and the customer count too. #}
{% macro order_of(table) -%}
{%- set roles = ['basket_id', 'customer_id', 'date'] | select('in', header) -%}
concat_ws('/', {% for role in roles %}cast({{ table }}.{{ role }} as varchar){{ '' if loop.last else ', ' }}{% endfor %})
{%- endmacro %}

{# Whether a cell holds a date or a yes. It is null for a word that is neither yes nor no. #}
{% macro is_cancelled(cell) -%}
case
    when regexp_full_match(lower({{ cell }}), '.*[1-9].*|true|t|yes|y|x|ja|oui|si|cancell?ed|void(ed)?') then true
    when regexp_full_match(lower({{ cell }}), 'false|f|no|n|nein|non|nee|[0 :.-]+') then false
end
{%- endmacro %}
