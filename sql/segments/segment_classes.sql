-- The space that customers are clustered in: the largest classes and their mean shares of spending.
-- Grain: class.
{{ config(model=true) }}
with shares as (
    select
        averages.class_key,
        greatest({{ exact_sum('averages.share', 52) }}, 1e-16) as average_share
    from {{ ref('average_shares') }} as averages
    group by averages.class_key
    order by average_share desc, averages.class_key asc
    limit {{ settings.segments.max_classes }}
)

select
    cast(row_number() over (order by shares.class_key) - 1 as integer) as dimension,
    classes.class,
    shares.average_share
from shares
inner join {{ ref('classes') }} as classes on shares.class_key = classes.class_key
