-- The head of the best-sellers, which completes nearly every list. Filling goes deeper for the rest.
-- Grain: customer, product.
{{ config(view=true) }}
with head as (
    select
        sellers.range_key,
        sellers.product_key,
        sellers.score
    from {{ ref('best_sellers') }} as sellers
    where sellers.list_rank <= {{ 2 * settings.lists.top }} and sellers.position <= {{ 6 * settings.lists.top }}
)

select
    audience.customer_key,
    head.product_key,
    head.score,
    head.product_key as reason_key
from {{ ref('audience') }} as audience
inner join head on audience.range_key = head.range_key
{{ without_blocked('audience.customer_key', 'head.product_key', products='head') }}
