-- The subclasses that one customer spent most in over the profile window. Sensitive goods and fees
-- count toward the total, and are not shown.
-- Grain: subclass. Lawrence et al. (2001), Table III.
with habits as (
    select
        subclasses.subclass_key,
        subclasses.class,
        subclasses.subclass_label as subclass,
        cast(sum(spend.amount) as double) as spend,
        cast(sum(spend.amount) as double) / cast(sum(sum(spend.amount)) over () as double) as share
    from ({{ spend_lines(settings.profile.days) }}) as spend
    inner join {{ ref('products') }} as products on spend.product_key = products.product_key
    inner join {{ ref('subclasses') }} as subclasses on products.subclass_key = subclasses.subclass_key
    where spend.customer_key = {{ customer_key }}
    group by subclasses.subclass_key, subclasses.class, subclasses.subclass_label
)

select
    habits.class,
    habits.subclass,
    habits.spend,
    habits.share
from habits
where {{ may_name('subclass', 'habits.subclass_key') }}
