-- Dates in any usual form. One of three short numbers is read in each order of day, month and year,
-- and the whole column decides between those.
-- Grain: spelling.
{% set format = settings.input.date_format %}
{% set orders = {'dmy': '%d %m %y', 'mdy': '%m %d %y', 'ymd': '%y %m %d'} %}
with spellings as (
    {{ spellings(role, blanks + ('0', '00000000', '0000-00-00', '0001-01-01')) | indent(4) }}
),

-- "Thu, 1st February 2024" becomes "1 feb 2024".
tidied as (
    select
        spellings.*,
        trim(regexp_replace(regexp_replace(
            regexp_replace(lower(spellings.text), '^(mon|tue|wed|thu|fri|sat|sun)[a-z]*,? |(\d)(st|nd|rd|th)\b', '\2', 'g'),
            '([a-z]{3})[a-z]*', ' \1 ', 'g'
        ), '[-/., ]+', ' ', 'g')) as words
    from spellings
),

certain as (
    select
        tidied.*,
        cast(case
            {% for text in ['tidied.text', "regexp_replace(tidied.text, '[ T]\\d\\d?:.*', '')"] if format %}
            when year(try_strptime({{ text }}, {{ format | literal }})) >= 1000 then try_strptime({{ text }}, {{ format | literal }})
            {% endfor %}
            when regexp_full_match(tidied.text, '(19|20|99)\d{6}(T?\d{4}|T?\d{6}Z?)?(\.0+)?') then try_strptime(tidied.text[1:8], '%Y%m%d')
            -- Excel's count of days.
            when regexp_full_match(tidied.text, '[2-7]\d{4}([.,]\d+)?') then date '1899-12-30' + cast(tidied.text[1:5] as integer)
            -- Unix time, in seconds or in their thousandths, millionths or billionths.
            when regexp_full_match(tidied.text, '(\d{9}|[12]\d{9}|[3-9]\d{11}|1\d{12}|1\d{15}|1\d{18})(\.\d+)?')
                then date '1970-01-01' + cast(floor(
                    cast(tidied.text as double) / 86400 / power(1000, length(split_part(tidied.text, '.', 1)) // 3 - 3)
                ) as integer)
            when regexp_matches(tidied.words, '^[1-9]\d{3} ') then try_strptime(tidied.words, ['%Y %m %d', '%Y %b %d'])
            when regexp_matches(tidied.words, ' \d\d$') then try_strptime(tidied.words, ['%d %b %y', '%b %d %y'])
            when regexp_matches(tidied.words, ' [1-9]\d{3}$') then try_strptime(tidied.words, ['%d %b %Y', '%b %d %Y'])
        end as date) as day
    from tidied
),

each_order as (
    {% for name, pattern in orders.items() %}
    select
        certain.*,
        '{{ name }}' as reading,
        coalesce(certain.day, cast(case
            when {{ 'true' if format else 'false' }} then null
            when regexp_full_match(certain.words, '\d\d{{ '?' if name != 'ymd' }} \d\d? \d\d') then try_strptime(certain.words, '{{ pattern }}')
            when regexp_full_match(certain.words, '\d\d? \d\d? [1-9]\d{3}') then try_strptime(certain.words, '{{ pattern | replace('y', 'Y') }}')
        end as date)) as value
    from certain
    {{ '' if loop.last else 'union all' }}
    {% endfor %}
),

-- Taking the day of 31/01/24 for the year spreads a few months over decades.
fits as (
    select
        each_order.reading,
        count(each_order.value) as read,
        coalesce(max(each_order.value) - min(each_order.value), 0) as spread
    from each_order
    group by each_order.reading
    qualify read = max(read) over ()
),

possible as (
    select fits.reading from fits qualify fits.spread <= min(fits.spread) over () + 5 * 365
)

select
    each_order.spelling,
    min(each_order.value) as value,
    case when (select count(*) from possible) = 1 then min(each_order.reading) else 'plain' end as reading,
    case
        when count(each_order.value) < count(each_order.text)
            then 'is not a date as {{ 'input.date_format' if format else 'the rest of the column' }} writes them.'
            || ' Correct it, set input.date_format, or name another column with columns.{{ role }}'
        when count(distinct each_order.value) > 1
            then 'could have its day and month in more than one order, and no other value settles it.'
            || ' Set input.date_format to ' || string_agg(
                '"' || translate(
                    '%' || each_order.reading[1] || '/%' || each_order.reading[2] || '/%' || each_order.reading[3],
                    '/y',
                    regexp_extract(each_order.text, '\D') || case when regexp_matches(each_order.text, '\d{4}') then 'Y' else 'y' end
                ) || '"',
                ' or ' order by each_order.reading
            )
    end as problem
from each_order
inner join possible on each_order.reading = possible.reading
group by each_order.spelling
