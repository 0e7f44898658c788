-- The lines that were read and are not in `lines`, each with its cause.
-- Grain: sales line.
{% set late = 'sales.date >= ' ~ as_of | literal if 'date' in columns else 'false' %}
{% set undated = 'sales.date is null' if 'date' in columns else 'false' %}
{{ config(keep=true) }}
select
    case
        when sales.customer_id is null then 'no customer id'
        when sales.product_id is null then 'no product id'
        when {{ undated }} then 'no date'
        when {{ late }} then 'on or after the as-of date'
        when products.product_key is null then 'product not in the catalogue'
        else 'product has no class or subclass'
    end as cause,
    cast(sales.customer_id as varchar) as customer_id,
    cast(sales.product_id as varchar) as product_id,
    {{ optional('sales', 'date', 'date') }} as date,
    sales.amount
from {{ ref('input_transactions') }} as sales
left join {{ ref('products') }} as products on sales.product_id = products.input_id
where sales.customer_id is null or products.subclass_key is null or {{ undated }} or {{ late }}
union all
select
    other.cause,
    cast(other.customer_id as varchar) as customer_id,
    cast(other.product_id as varchar) as product_id,
    {{ optional('other', 'date', 'date') }} as date,
    cast(coalesce(other.amount, 0) as decimal(18, 4)) as amount
from {{ ref('input_lines') }} as other
where other.cause is not null
