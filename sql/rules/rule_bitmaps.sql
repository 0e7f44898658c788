-- The buyers of each class or subclass as rows of 32 words, so that pairs are counted in few rows.
-- Categories that no rule could hold are dropped: too rare for the support, or so common that
-- nothing could reach the lift with them.
-- Grain: category, block.
with words as (
    select
        purchases.{{ level }}_key as category_key,
        purchases.word,
        bit_or(purchases.bits) as bits
    from {{ ref('rule_purchases') }} as purchases
    group by purchases.{{ level }}_key, purchases.word
),

possible as (
    select
        words.category_key,
        cast(sum({{ bits_set('words.bits') }}) as double) as buyers,
        everyone.customers
    from words
    cross join (
        select cast(count(*) as double) as customers from {{ ref('rule_customers') }} as sampled
    ) as everyone
    group by words.category_key, everyone.customers
)

select
    possible.category_key,
    possible.buyers,
    possible.customers,
    {% for word in range(32) %}
    max(case when words.word % 32 = {{ word }} then words.bits else 0 end) as word_{{ word }},
    {% endfor %}
    floor(words.word / 32) as block
from words
inner join possible on words.category_key = possible.category_key
where
    possible.buyers / possible.customers >= {{ settings.rules.threshold(level, 'min_support') | literal }}
    and possible.customers / possible.buyers >= {{ settings.rules.threshold(level, 'min_lift') | literal }}
group by possible.category_key, possible.buyers, possible.customers, floor(words.word / 32)
