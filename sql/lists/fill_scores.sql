-- For each short list, every best-seller that the caps could still admit.
-- Grain: customer, product.
{{ config(view=true) }}
select
    depths.customer_key,
    reach.product_key,
    reach.score,
    reach.product_key as reason_key
from {{ ref('fill_depths') }} as depths
inner join {{ ref('fill_reach') }} as reach on depths.range_key = reach.range_key and depths.depth = reach.depth
{{ without_blocked('depths.customer_key', 'reach.product_key', customers=ref('short_lists')) }}
