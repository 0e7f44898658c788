-- Numbers with thousands, a decimal comma, a currency, or a minus or brackets on either side. Each is
-- read with a point and with a comma as its decimal mark, and the whole column decides between them.
-- Grain: spelling.
{% set currency = '[ \\x{a0}\\x{202f}]*(?:[A-Z]{0,2}[$£€¥₹₩₽₺₪฿]|EUR|USD|GBP|CHF|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|JPY|CNY|INR|BRL|MXN|ZAR|Rs\\.?|kr\\.?|zł|Kč|Ft)? ?' %}
{% set gap = "[ '’\\x{a0}\\x{202f}\\x{2009}]" %}
{% macro with_point(figure) -%}
case
    -- In thousands, in lakhs as in India, or with no groups.
    when regexp_full_match({{ figure }}, '([1-9]\d{0,2}([, ]\d{3})+|[1-9]\d?(,\d\d)+,\d{3}|\d*)(\.\d*)?([eE][-+]?\d\d?)?')
        then try_cast(translate({{ figure }}, ', ', '') as double)
end
{%- endmacro %}
{% set mark = settings.input.decimal_mark %}
with spellings as (
    {{ spellings(role, blanks) | indent(4) }}
),

figures as (
    select
        spellings.*,
        regexp_replace(regexp_extract(
            spellings.text,
            '^[-−+(]?'
            || '{{ currency }}'
            || '[-−(]?([\d.,](?:[\d.,]|' || {{ gap | literal }} || '\d)*(?:[eE][-+]?\d+)?)\)?'
            || '{{ currency }}'
            || '{{ '%?' if role == 'margin' }}[-)]?$',
            1
        ), {{ gap | literal }}, ' ', 'g') as figure,
        case when regexp_matches(spellings.text, '(^|[^eE])[-−(]') then -1 else 1 end
        / case when contains(spellings.text, '%') then 100 else 1 end as factor
    from spellings
),

both_ways as (
    select
        figures.*,
        {{ with_point('figures.figure') | indent(8) }} as with_point,
        {{ with_point("translate(figures.figure, '.,', ',.')") | indent(8) }} as with_comma
    from figures
),

whole_column as (
    select
        count(both_ways.with_point) as read_with_point,
        count(both_ways.with_comma) as read_with_comma,
        exists (select 1 from {{ ref('plain_cells') }} as cells where cells.{{ role }} <> floor(cells.{{ role }})) as has_plain_points
    from both_ways
),

chosen as (
    select
        both_ways.*,
        {% if mark %}
        '{{ 'point' if mark == '.' else 'comma' }}' as reading,
        false as is_open
        {% else %}
        case
            when whole_column.has_plain_points or whole_column.read_with_point >= whole_column.read_with_comma then 'point'
            else 'comma'
        end as reading,
        not whole_column.has_plain_points and whole_column.read_with_point = whole_column.read_with_comma
        {% if points %}
        and not bool_or(contains(both_ways.text, '.')) over ()
        {% endif %}
            as is_open
        {% endif %}
    from both_ways
    cross join whole_column
)

select
    chosen.spelling,
    chosen.factor * case chosen.reading when 'point' then chosen.with_point else chosen.with_comma end as value,
    chosen.reading,
    case
        when chosen.text is not null and value is null
            then 'is not a number, or has another decimal mark than some of the column.'
            || ' Correct it, set input.decimal_mark, or name another column with columns.{{ role }}'
        when chosen.is_open and chosen.with_point <> chosen.with_comma
            then 'could have decimals or thousands, and no other value settles it. Set input.decimal_mark to "." or ","'
    end as problem
from chosen
