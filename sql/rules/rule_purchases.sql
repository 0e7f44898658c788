-- Which of those customers bought from each subclass, as bits: 63 customers a word.
-- The unit is a customer, not a basket.
-- Grain: subclass, word.
with placed as (
    select
        sampled.customer_key,
        cast(floor(sampled.position / 63) as integer) as word,
        cast(1 as bigint) << (sampled.position % 63) as own_bit
    from {{ ref('rule_customers') }} as sampled
)

select
    products.subclass_key,
    placed.word,
    max(products.class_key) as class_key,
    bit_or(placed.own_bit) as bits
from ({{ spend_lines(settings.rules.days) }}) as spend
inner join placed on spend.customer_key = placed.customer_key
inner join {{ ref('products') }} as products on spend.product_key = products.product_key
group by products.subclass_key, placed.word
