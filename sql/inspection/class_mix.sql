-- Each listed class's share of the lists' rows, and of spending over the profile window.
-- Grain: class.
with listed as (
    select
        lists.class,
        cast(count(*) as double) / cast(sum(count(*)) over () as double) as share
    from {{ ref('recommendations') }} as lists
    group by lists.class
),

spent as (
    select
        subclasses.class_key,
        cast(sum(spend.spend) as double) / cast(sum(sum(spend.spend)) over () as double) as share
    from {{ ref('subclass_spend') }} as spend
    inner join {{ ref('subclasses') }} as subclasses on spend.subclass_key = subclasses.subclass_key
    group by subclasses.class_key
)

select
    classes.class_label as class,
    listed.share as listed_share,
    coalesce(spent.share, 0) as spend_share
from listed
inner join {{ ref('classes') }} as classes on listed.class = classes.class
left join spent on classes.class_key = spent.class_key
