-- How many of a segment's customers recently bought each product.
-- Grain: segment, product. Lawrence et al. (2001), Figure 6.
select
    segments.segment,
    recent.product_key,
    count(*) as buyers
from {{ ref('recent_purchases') }} as recent
inner join {{ ref('customer_segments') }} as segments on recent.customer_key = segments.customer_key
group by segments.segment, recent.product_key
