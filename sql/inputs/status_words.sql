-- What each word in the columns of statuses and events means: a `sale`, a `return`, `other`, or null if
-- it is unknown. A header such as "status" is believed only if some word of it is no sale, and one such
-- as "type" only if most of its words are known too. The words are in recsys/inputs/vocabulary.toml and the settings.
-- Grain: column, word.
{% set own = settings.input %}
with counted as (
    {% for role, is_certain in statuses.items() %}
    select
        '{{ role }}' as role,
        {{ header[role] | literal }} as header,
        {{ is_certain | literal }} as is_certain,
        cells.{{ role }} as word,
        count(*) as lines
    from {{ cells }} as cells
    where cells.{{ role }} is not null
    group by cells.{{ role }}
    {{ '' if loop.last else 'union all' }}
    {% endfor %}
),

judged as (
    select
        counted.*,
        case
            {% for meaning, words in [('sale', own.sale_statuses), ('return', own.return_statuses), ('other', own.other_statuses)] %}
            when {{ named('counted.word', words) }} then '{{ meaning }}'
            {% endfor %}
            {% for meaning, words in export.meanings() if meaning != 'withdrawn' %}
            when {{ bare_word('counted.word') }} in (
                {{ words | batch(8) | map('literal') | join(',\n') | indent(16) }}
            ) then '{{ meaning }}'
            {% endfor %}
        end as meaning
    from counted
),

believed as (
    select judged.role
    from judged
    group by judged.role, judged.header, judged.is_certain
    having
        judged.is_certain
        or (
            bool_or(judged.meaning <> 'sale' or regexp_matches(lower(judged.word), 'cancel|refund|credit|storn|annul'))
            and (lower(judged.header) like '%status%' or sum(case when judged.meaning is null then -judged.lines else judged.lines end) > 0)
        )
)

select
    judged.role,
    judged.header,
    judged.word,
    judged.lines,
    judged.meaning
from judged
inner join believed on judged.role = believed.role
