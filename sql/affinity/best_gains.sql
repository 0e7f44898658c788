-- Each subclass's highest gain in any pool: a bound that is quicker to look up than the gain itself.
-- Grain: subclass.
select
    shelves.subclass_key,
    shelves.class_key,
    max(shelves.gain) as gain
from {{ ref('shelves') }} as shelves
group by shelves.subclass_key, shelves.class_key
