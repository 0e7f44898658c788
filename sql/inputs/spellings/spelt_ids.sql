-- The ids that a program took for numbers. Excel's ="007" and R's 1e+05 are mended, and so is 17850.0,
-- unless there are ids such as 1.5. One that has lost digits cannot be.
-- Grain: spelling.
{% set ordinary = "regexp_full_match(cells.%s_spelling, '[\\w-]*\\d[\\w-]*')" % role %}
with spellings as (
    {{ spellings(role, blanks, 'not ' ~ ordinary) | indent(4) }}
),

judged as (
    select
        spellings.*,
        {{ (role in verbatim_ids | default([])) | literal }}
        or bool_or(regexp_full_match(spellings.text, '-?\d+\.\d*[1-9]\d*')) over () as has_fractions,
        regexp_full_match(spellings.text, '\d([.,]\d+)?[eE]\+\d+|\d{16,}\.0+|#(REF|VALUE|NAME|NUM|DIV/0)[!?]')
        {% if role in coarse %}
        -- A 32-bit float holds whole numbers only up to 2^24.
        or abs(try_cast(spellings.text as double)) >= 16777216
        {% endif %}
            as is_damaged,
        regexp_full_match(spellings.text, '\de\+0\d') and {{ (role not in coarse) | literal }} as is_round_number
    from spellings
)

select
    judged.spelling,
    case
        when judged.is_round_number then cast(cast(cast(judged.text as double) as bigint) as varchar)
        when not judged.has_fractions and regexp_full_match(judged.text, '-?\d+\.0+') then split_part(judged.text, '.', 1)
        else regexp_replace(judged.text, '^="(.+)"$', '\1')
    end as value,
    case when judged.has_fractions then 'verbatim' else 'mended' end as reading,
    case
        when judged.is_damaged and not judged.is_round_number
            then 'is an id that has lost digits, as happens when a program takes it for a number.'
            || ' Export the column as text, or name another with columns.{{ role }}'
    end as problem
from judged
