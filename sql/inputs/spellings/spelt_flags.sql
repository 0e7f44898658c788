-- Yes and no, as spreadsheets write them in several languages.
-- Grain: spelling.
with spellings as (
    {{ spellings(role, blanks) | indent(4) }}
)

select
    spellings.spelling,
    case
        {% if role == 'discontinued' %}
        when regexp_full_match(spellings.text, '(?i)discontinued|delisted|\d+[-./]\d+[-./]\d+.*') then true
        {% else %}
        when regexp_full_match(spellings.text, '(?i)(in)?active|(en|dis)abled') then not regexp_matches(spellings.text, '(?i)^(in|dis)')
        {% endif %}
        when regexp_full_match(spellings.text, '(?i)true|t|yes|y|-?1([.,]0+)?|wahr|ja|vrai|oui|s[ií]') then true
        when regexp_full_match(spellings.text, '(?i)false|f|no|n|0([.,]0+)?|falsch|nein|faux|non') then false
    end as value,
    'flag' as reading,
    case
        when spellings.text is not null and value is null
            then 'is neither true nor false. Write true, false, yes, no, 1 or 0,'
            || ' or name another column with columns.{{ role }}, or "" for none'
    end as problem
from spellings
