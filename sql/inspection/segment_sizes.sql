-- How many customers each segment has, and their fraction of all customers with spend.
-- Grain: segment.
select
    segments.segment,
    count(*) as customers,
    cast(count(*) as double) / cast(sum(count(*)) over () as double) as fraction
from {{ ref('customer_segments') }} as segments
group by segments.segment
