-- One method's lists at one date, for the customers who are judged, with the hits marked.
-- Grain: customer, rank.
select
    lists.customer_key,
    lists.rank,
    lists.product_key,
    case when later.product_key is null then 0 else 1 end as hit
from {{ ref('usual_lists' if truth_of[method] == 'repeat' else 'lists') }} as lists
inner join {{ ref('judged_customers') }} as judged
    on lists.customer_key = judged.customer_key and judged.truth = '{{ truth_of[method] }}'
left join {{ ref('later_purchases') }} as later
    on lists.customer_key = later.customer_key and lists.product_key = later.product_key and judged.truth = later.truth
