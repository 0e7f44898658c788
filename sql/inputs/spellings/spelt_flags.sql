-- Yes and no, as spreadsheets write them in several languages.
-- Grain: spelling.
with spellings as (
    {{ spellings(role, blanks) | indent(4) }}
)

select
    spellings.spelling,
    case
        when regexp_full_match(spellings.text, '(?i)true|t|yes|y|-?1([.,]0+)?|wahr|ja|vrai|oui|s[ií]') then true
        when regexp_full_match(spellings.text, '(?i)false|f|no|n|0([.,]0+)?|falsch|nein|faux|non') then false
    end as value,
    'flag' as reading,
    case
        when spellings.text is not null and value is null
            then 'is neither true nor false. Write true, false, yes, no, 1 or 0, or name another column with columns.{{ role }}'
    end as problem
from spellings
