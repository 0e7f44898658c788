-- The head of the best-sellers, which completes nearly every list. Filling goes deeper for the rest.
-- Grain: customer, product.
{{ config(view=true) }}
select
    audience.customer_key,
    sellers.product_key,
    sellers.score,
    sellers.product_key as reason_key
from {{ ref('audience') }} as audience
inner join {{ ref('best_sellers') }} as sellers on audience.range_key = sellers.range_key
where
    sellers.list_rank <= {{ 2 * settings.lists.top }}
    and sellers.position <= {{ 6 * settings.lists.top }}
    and {{ not_blocked('audience.customer_key', 'sellers.product_key') }}
