-- How many listed products lie in subclasses and classes that the customer has no recent spend in,
-- over a seeded sample that holds every customer of a smaller retailer.
-- Grain: one row. Lawrence et al. (2001), section 5.1.
with sampled as (
    {{ sample_customers(5000, 'novelty', among=ref('audience')) }}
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
    {% for step in ['picks', 'fills'] %}
    select
        placed.customer_key,
        products.class_key,
        products.subclass_key
    from {{ ref(step) }} as placed
    inner join sampled on placed.customer_key = sampled.customer_key
    inner join {{ ref('products') }} as products on placed.product_key = products.product_key
    {{ 'union all' if loop.first else '' }}
    {% endfor %}
)

select
    {% for level in ['subclass', 'class'] %}
    (
        select count(*)
        from listed
        anti join habits
            on listed.customer_key = habits.customer_key and listed.{{ level }}_key = habits.{{ level }}_key
    ) as in_new_{{ level }},
    {% endfor %}
    (select count(*) from listed) as listed
