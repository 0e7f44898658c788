-- The listed customers with spend. Those of one segment and range share a pool of candidates.
-- Grain: customer.
select
    audience.customer_key,
    audience.range_key,
    segments.segment,
    audience.range_key * 1000 + segments.segment as pool_key
from {{ ref('audience') }} as audience
inner join {{ ref('customer_segments') }} as segments
    on audience.customer_key = segments.customer_key
