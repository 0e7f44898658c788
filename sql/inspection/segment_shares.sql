-- Each segment's share of all the spending in a class, beside its share of all spending.
-- Grain: segment, class. Lawrence et al. (2001), eq. 11.
with spent as (
    select
        segments.segment,
        subclasses.class_key,
        sum(spend.spend) as spend
    from {{ ref('subclass_spend') }} as spend
    inner join {{ ref('subclasses') }} as subclasses on spend.subclass_key = subclasses.subclass_key
    inner join {{ ref('customer_segments') }} as segments on spend.customer_key = segments.customer_key
    group by segments.segment, subclasses.class_key
)

select
    spent.segment,
    spent.class_key,
    cast(sum(spent.spend) over (partition by spent.class_key) as double) as class_spend,
    cast(spent.spend as double) / cast(sum(spent.spend) over (partition by spent.class_key) as double) as share,
    cast(sum(spent.spend) over (partition by spent.segment) as double)
    / cast(sum(spent.spend) over () as double) as spend_fraction
from spent
