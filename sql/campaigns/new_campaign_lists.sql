-- This run's rows of the history table `campaign_lists`, the control group's included. Whether a
-- subclass or class is new to the customer is settled now, while the earlier sales are at hand.
-- Grain: customer, rank.
with known_subclasses as (
    select distinct
        spend.customer_key,
        products.class_key,
        products.subclass_key
    from ({{ spend_lines(settings.profile.days) }}) as spend
    inner join {{ ref('products') }} as products on spend.product_key = products.product_key
),

known_classes as (
    select distinct
        known_subclasses.customer_key,
        known_subclasses.class_key
    from known_subclasses
)

select
    {{ campaign | literal }} as campaign,
    {{ as_of | literal }} as as_of,
    customers.customer_id,
    lists.rank,
    products.product_id,
    lists.score,
    lists.source,
    products.class,
    products.subclass,
    known_subclasses.customer_key is null as new_subclass,
    known_classes.customer_key is null as new_class
from {{ ref('lists') }} as lists
inner join {{ ref('customers') }} as customers on lists.customer_key = customers.customer_key
inner join {{ ref('products') }} as products on lists.product_key = products.product_key
left join known_subclasses
    on lists.customer_key = known_subclasses.customer_key and products.subclass_key = known_subclasses.subclass_key
left join known_classes
    on lists.customer_key = known_classes.customer_key and products.class_key = known_classes.class_key
