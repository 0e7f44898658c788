-- The pairs of classes or subclasses that reach the support, and how many customers bought both.
-- Grain: two categories, the lower key first.
with counted as (
    select
        one.category_key as one_key,
        other.category_key as other_key,
        cast(sum(
            {% for word in range(32) %}
            {{ '' if loop.first else '+ ' }}{{ bits_set('one.word_%d & other.word_%d' % (word, word)) }}
            {% endfor %}
        ) as double) as together
    from {{ ref('rule_bitmaps') }} as one
    inner join {{ ref('rule_bitmaps') }} as other
        on one.block = other.block and one.category_key < other.category_key
    group by one.category_key, other.category_key
),

categories as (
    select distinct
        bitmaps.category_key,
        bitmaps.buyers,
        bitmaps.customers
    from {{ ref('rule_bitmaps') }} as bitmaps
)

select
    counted.one_key,
    counted.other_key,
    counted.together,
    one.buyers as one_buyers,
    other.buyers as other_buyers,
    one.customers
from counted
inner join categories as one on counted.one_key = one.category_key
inner join categories as other on counted.other_key = other.category_key
where
    counted.together > 0
    and counted.together / one.customers >= {{ settings.rules.threshold(level, 'min_support') | literal }}
