-- How many listed products lie in subclasses and classes that the customer has no recent spend in,
-- over a seeded sample that holds every customer of a smaller retailer.
-- Grain: one row. Lawrence et al. (2001), section 5.1.
with sampled as (
    {{ sample_customers(20000, 'novelty', among=ref('audience')) }}
),

habits as (
    select
        spend.customer_key,
        products.class_key,
        products.subclass_key
    from ({{ spend_lines(settings.profile.days) }}) as spend
    inner join sampled on spend.customer_key = sampled.customer_key
    inner join {{ ref('products') }} as products on spend.product_key = products.product_key
),

listed as (
    select
        lists.customer_key,
        products.class_key,
        products.subclass_key
    from {{ ref('lists') }} as lists
    inner join sampled on lists.customer_key = sampled.customer_key
    inner join {{ ref('products') }} as products on lists.product_key = products.product_key
)

select
    {% for level in ['subclass', 'class'] %}
    (
        select count(*)
        from listed
        where not exists (
            select 1
            from habits
            where habits.customer_key = listed.customer_key and habits.{{ level }}_key = listed.{{ level }}_key
        )
    ) as in_new_{{ level }},
    {% endfor %}
    (select count(*) from listed) as listed
