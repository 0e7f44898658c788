-- The best-sellers within reach at each depth that occurs. A customer blocked from n best-sellers
-- can reach no deeper than those with n or fewer others in their way.
-- Grain: range, depth, product.
select
    reach.range_key,
    reach.depth,
    sellers.product_key,
    sellers.score
from (select distinct depths.range_key, depths.depth from {{ ref('fill_depths') }} as depths) as reach
inner join {{ ref('best_sellers') }} as sellers
    on reach.range_key = sellers.range_key and reach.depth >= sellers.in_the_way
