-- Text as ids, numbers, dates and flags, in each of the `readings`. Only DuckDB runs this.
-- A reading has a quick test for the usual spelling, and a full grammar for the cells that fail it.
-- If `strict`, a cell that cannot be read stops the statement. Otherwise it is null, and is counted
-- by `cell_survey`.
-- Grain: line.
{# Names a value for the expression in the block. DuckDB computes nothing in it ahead of need. #}
{% macro let(name, value) -%}
list_transform([{{ value }}], lambda {{ name }}: {{ caller() | trim }})[1]
{%- endmacro %}

{% macro tidy(cell) -%}
trim({{ cell }}, ' ' || chr(9) || chr(10) || chr(13) || chr(160) || chr(0))
{%- endmacro %}

{% macro is_filled(text, kind) -%}
not list_contains([{{ blanks | literal }}, 'None'
{%- if kind == 'date' %}, '0', '00000000', '0000-00-00', '0000-00-00 00:00:00', '0001-01-01', '0001-01-01 00:00:00'{% endif %}], {{ text }})
{%- endmacro %}

{# Excel's ="007" and R's 1e+05 are mended. So is 17850.0, unless there are ids such as 1.5. #}
{% macro id(reading) -%}
{% set mended %}
case
    when regexp_full_match(tidied, '\de\+0\d') then cast(cast(cast(tidied as double) as bigint) as varchar)
    when regexp_full_match(tidied, '\d([.,]\d+)?[eE]\+\d+|\d{16,}\.0+') then null
    {% if reading != 'verbatim' %}
    when regexp_full_match(tidied, '-?\d+\.\d+') then nullif(regexp_extract(tidied, '(.*)\.0+$', 1), '')
    {% endif %}
    else regexp_replace(tidied, '^="(.+)"$', '\1')
end
{% endset %}
{% if reading in ('integer', 'bigint') %}
try_cast(regexp_extract({{ mended | trim }}, '^(0|-?[1-9]\d*)$') as {{ reading }})
{% else %}
{{ mended }}
{% endif %}
{%- endmacro %}

{# With thousands, a currency, and a minus or brackets on either side. #}
{% macro number(reading, role) -%}
{% set mark, group = (',', '.') if reading == 'comma' else ('.', ',') %}
{% set gap %}[{{ group }} ''’\x{a0}\x{202f}\x{2009}]{% endset %}
{% set money %}[ \x{a0}\x{202f}]*(?:[A-Z]{0,2}[$£€¥₹₩₽₺₪฿]|EUR|USD|GBP|CHF|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|JPY|CNY|INR|BRL|MXN|ZAR|Rs\.?|kr\.?|zł|Kč|Ft)? ?{% endset %}
{% set whole %}[1-9]\d{0,2}(?:{{ gap }}\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3}\.\d+|\d*{% endset %}
try_cast(replace(regexp_replace(regexp_extract(
    tidied,
    '^[-−+(]?{{ money }}[-−(]?((?:{{ whole }})(?:[{{ mark }}]\d*)?(?:[eE][-+]?\d\d?)?)\)?{{ money }}{{ '%?' if role == 'margin' }}[-)]?$',
    1
), '{{ gap }}', '', 'g'), ',', '.') as double)
* case
    {% if reading == 'plain' %}
    when regexp_matches(tidied, '[.,]\d') then null
    {% elif reading == 'comma' %}
    when regexp_matches(tidied, ',.*\.\d') then null
    {% endif %}
    when regexp_matches(tidied, '(^|[^eE])[-−(]') then -1
    else 1
end
{% if role == 'margin' %}
/ case when contains(tidied, '%') then 100 else 1 end
{% endif %}
{%- endmacro %}

{# A way to write a date, and the order of its groups that gives the year, the month and the day. #}
{% macro spelled(pattern, order) -%}
{% set whole %}'(?i)^{{ pattern }}(?:[ T,:]\s*\d\d?[:.]\d\d.*)?$'{% endset %}
when regexp_matches(tidied, {{ whole }}) then regexp_replace(tidied, {{ whole }}, '\{{ order | join(' \\') }}')
{%- endmacro %}

{% macro formatted(text) -%}
cast(try_strptime({{ text }}, {{ date_format | literal }}) as date)
{%- endmacro %}

{% macro day(reading) -%}
{% set one, year, by = '(\\d\\d?)', '(\\d{4}|\\d\\d)', '(?:[-/]|\\. ?)' %}
{% set weekday, month = '(?:[a-z]+,? )?', '([a-z]{3})[a-z]*\\.?' %}
{% set year_month_day %}
case
    when regexp_full_match(tidied, '(19|20|99)\d{6}(T?\d{4}|T?\d{6}Z?)?(\.0+)?')
        then concat_ws(' ', tidied[1:4], tidied[5:6], tidied[7:8])
    {{ spelled('(\\d{4})' ~ by ~ one ~ by ~ one, '123') }}
    {{ spelled(weekday ~ one ~ '(?:st|nd|rd|th|\\.)?[-/ ]?' ~ month ~ '[-/, ]*' ~ year, '321') }}
    {{ spelled(weekday ~ month ~ '[-/ ]' ~ one ~ '(?:st|nd|rd|th)?[-/, ]+' ~ year, '312') }}
    {% if reading == 'ymd' %}
    {{ spelled('(\\d\\d)' ~ by ~ '(\\d\\d)' ~ by ~ '(\\d\\d)', '123') }}
    {% elif reading in ('dmy', 'mdy') %}
    {{ spelled(one ~ by ~ one ~ by ~ year, '321' if reading == 'dmy' else '312') }}
    {% elif reading == 'plain' %}
    when regexp_extract(tidied, '^0?(\d+)', 1) != regexp_extract(tidied, '^\d+\D+0?(\d+)', 1) then null
    {{ spelled(one ~ by ~ one ~ by ~ '(\\d{4})', '321') }}
    {% endif %}
end
{% endset %}
case
    {% for text in ['tidied', "regexp_replace(tidied, '[ T]\\d\\d?:.*', '')"] if reading == 'format' %}
    when year({{ formatted(text) }}) >= 1000 then {{ formatted(text) }}
    {% endfor %}
    -- Excel's count of days.
    when regexp_full_match(tidied, '[2-7]\d{4}([.,]\d+)?') then date '1899-12-30' + cast(tidied[1:5] as integer)
    -- Unix time, in seconds or in their thousandths, millionths or billionths.
    when regexp_full_match(tidied, '(\d{9}|[12]\d{9}|[3-9]\d{11}|1\d{12}|1\d{15}|1\d{18})(\.\d+)?')
        then date '1970-01-01' + cast(floor(
            cast(tidied as double) / 86400 / power(1000, length(split_part(tidied, '.', 1)) // 3 - 3)
        ) as integer)
    else {% call let('ymd', year_month_day | trim) %}
    cast(case
        when regexp_matches(ymd, '^[1-9]\d{3} \d') then try_strptime(ymd, '%Y %m %d')
        when regexp_matches(ymd, '^[1-9]\d{3} ') then try_strptime(ymd, '%Y %b %d')
        else try_strptime(ymd, ['%y %m %d', '%y %b %d'])
    end as date)
    {% endcall %}

end
{%- endmacro %}

{% macro quickly(cell, kind, reading) -%}
{% if reading in ('integer', 'bigint') %}
when cast(try_cast({{ cell }} as {{ reading }}) as varchar) = {{ cell }} then cast({{ cell }} as {{ reading }})
{% elif kind == 'id' %}
when regexp_full_match({{ cell }}, '[\w-]*\d[\w-]*') then {{ cell }}
{% elif kind == 'number' %}
when regexp_full_match({{ cell }}, '-?\d+{{ {'point': '(\\.\\d+)?', 'comma': '(,\\d+)?'}.get(reading, '') }}')
    then cast({{ 'replace(' ~ cell ~ ", ',', '.')" if reading == 'comma' else cell }} as double)
{% elif reading == 'format' %}
when year({{ formatted(cell) }}) >= 1000 then {{ formatted(cell) }}
{% elif kind == 'date' %}
when {{ cell }} like '20__-__-__%' and try_cast({{ cell }} as date) is not null then cast({{ cell }} as date)
{% set order = {'dmy': '%d-%m-%Y', 'mdy': '%m-%d-%Y'}.get(reading) %}
{% for shape, pattern in [('20______', '%Y%m%d')] + ([('%/20__', order | replace('-', '/')), ('%.20__', order | replace('-', '.')), ('%-20__', order)] if order else []) %}
{% set parsed = 'try_strptime(split_part(' ~ cell ~ ", ' ', 1), '" ~ pattern ~ "')" %}
when case when split_part({{ cell }}, ' ', 1) like '{{ shape }}' then {{ parsed }} end is not null then cast({{ parsed }} as date)
{% endfor %}
{% elif kind == 'flag' %}
when lower({{ cell }}) in ('true', 'false') then cast({{ cell }} as boolean)
{% else %}
when try_cast({{ cell }} as double) is not null then cast({{ cell }} as double)
{% endif %}
{%- endmacro %}

{% macro fully(kind, reading, role) -%}
{% if kind == 'id' %}
{{ id(reading) }}
{% elif kind == 'number' %}
{{ number(reading, role) }}
{% elif kind == 'date' %}
{{ day(reading) }}
{% elif kind == 'flag' %}
case
    when regexp_full_match(tidied, '(?i)true|t|yes|y|-?1([.,]0+)?|wahr|ja|vrai|oui|s[ií]') then true
    when regexp_full_match(tidied, '(?i)false|f|no|n|0([.,]0+)?|falsch|nein|faux|non') then false
end
{% else %}
{# Only orders the ratings of one day. #}
coalesce(epoch(coalesce(
    try_cast(tidied as timestamp),
    try_strptime(
        regexp_extract(tidied, '(?i)\d\d?:\d\d(:\d\d)?( [ap]m)?'),
        ['%H:%M:%S', '%H:%M', '%I:%M:%S %p', '%I:%M %p']
    )
)), 0)
{% endif %}
{%- endmacro %}
select
{% for role in others %}
    cells.{{ role }},
{% endfor %}
{% for role, own in readings.items() %}
{% set cell, kind, is_last = 'cells.' ~ role, kinds[role], loop.last %}
{% if not strict %}
    case when {{ is_filled(tidy(cell), kind) }} then {{ cell }} end as {{ role }},
{% endif %}
{% for reading in own %}
    case
        {{ quickly(cell, kind, reading) | trim | indent(8) }}
        {% if not quick_only %}
        when {{ cell }} != '' then {% call let('tidied', tidy(cell)) %}
        case when {{ is_filled('tidied', kind) }} then coalesce(
            {{ fully(kind, reading, role) | trim | indent(12) }},
            {{ "error('recsys cannot read a value of " ~ role ~ ".')" if strict else 'null' }}
        ) end
        {% endcall %}

        {% endif %}
    end as {{ role if strict else role ~ '_' ~ reading }}{{ '' if is_last and loop.last else ',' }}
{% endfor %}
{% endfor %}
from (
{{ cells }}
) as cells
