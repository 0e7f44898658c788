-- The customers that rules are mined from: a seeded sample of those who spent above the mean.
-- Grain: customer. Lawrence et al. (2001), section 4.1.
with totals as (
    select
        spend.customer_key,
        cast(sum(spend.amount) as decimal(24, 4)) as spend
    from ({{ spend_lines(settings.rules.days) }}) as spend
    group by spend.customer_key
),

above_mean as (
    select totals.customer_key
    from totals
    cross join (
        select cast(count(*) as decimal(12, 0)) as customers, sum(totals.spend) as spend from totals
    ) as everyone
    where totals.spend * everyone.customers > everyone.spend
)

{{ sample_customers(settings.rules.max_customers, 'rules', among='above_mean') }}
