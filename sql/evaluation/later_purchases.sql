-- The truth: eligible products that customers with a history bought in the `evaluation.days` from
-- the as-of date. This is the only step that reads lines from that date on.
-- Grain: customer, product.
{% set until = as_of.fromordinal(as_of.toordinal() + settings.evaluation.days) %}
with bought as (
    select distinct
        customers.customer_key,
        offered.product_id
    from {{ ref('input_transactions') }} as sales
    inner join {{ ref('customers') }} as customers on sales.customer_id = customers.input_id
    -- Without a catalogue, only the sales can tell of a product that came out in the period.
    inner join {{ ref('products', as_of=as_of if has_catalogue else until) }} as offered
        on sales.product_id = offered.input_id
    where
        sales.date >= {{ as_of | literal }}
        and sales.date < {{ until | literal }}
        and sales.amount > 0
        and offered.withheld is null
),

keyed as (
    select
        bought.customer_key,
        products.product_key
    from bought
    left join {{ ref('products') }} as products on bought.product_id = products.product_id
)

select
    keyed.customer_key,
    keyed.product_key,
    case when earlier.customer_key is null then 'new' else 'repeat' end as truth
from keyed
left join (select distinct lines.customer_key, lines.product_key from {{ ref('lines') }} as lines) as earlier
    on keyed.customer_key = earlier.customer_key and keyed.product_key = earlier.product_key
