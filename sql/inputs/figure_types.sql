-- What each column of text that a query reckons with holds: whole numbers, plain decimals, figures that are
-- `written` in some other way and would compare wrongly as text, or anything else. An id is a number
-- only if none would lose a digit.
-- Grain: one row.
select
    {% for name in figures %}
    {% set cell = 'trim(cast(file.%s as varchar))' % name | identifier %}
    {% set filled = 'filter (where %s not in (%s, %s))' % (cell, blanks | literal, name | literal) %}
    case
        when bool_and(regexp_full_match({{ cell }}, '-?(0|[1-9]\d{0,14})')) {{ filled }} then 'bigint'
        when count(*) {{ filled }} = 0 then 'double'
        {% if name | lower not in ids %}
        when
            bool_and(regexp_full_match({{ cell }}, '[-+]?(\d{1,15}\.?\d*|\.\d+)([eE][-+]?\d+)?')) {{ filled }}
            {% if not parts | map(attribute='points') | min %}
            -- Between semicolons, 1.234 may be a thousand and more.
            and (bool_or(regexp_matches({{ cell }}, '\.(\d\d?|\d{4,})$')) or not bool_or({{ cell }} like '%.%'))
            {% endif %}
            then 'double'
        {% endif %}
        when bool_and(regexp_matches({{ cell }}, '^\d{4}-\d\d|^\d\d:\d\d')) {{ filled }} then 'text'
        when {{ 'false' if name | lower in ids else 'true' }} and avg(regexp_matches({{ cell }}, '^\D{0,4}\d')::integer) > 0.5 then 'written'
        else 'text'
    end as {{ name | identifier }}{{ '' if loop.last else ',' }}
    {% endfor %}
from (
{{ rows }}
) as file
