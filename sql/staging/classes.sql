-- The upper level of the taxonomy.
-- Grain: class.
select
    subclasses.class_key,
    subclasses.class,
    subclasses.class_label,
    count(*) as subclass_count
from {{ ref('subclasses') }} as subclasses
group by subclasses.class_key, subclasses.class, subclasses.class_label
