-- Every customer, with a key that follows the order of the ids as text and lasts for one run.
-- One who is in the `--customers` file and has no history has no `input_id`.
-- Grain: customer.
{{ config(keep=true) }}
with seen as (
    select distinct history.customer_id from {{ ref('history') }} as history
),

known as (
    {% if 'customers' in restrictions | default([]) %}
    select distinct
        coalesce(cast(seen.customer_id as varchar), wanted.customer_id) as customer_id,
        seen.customer_id as input_id
    from seen
    full join {{ ref('input_customers') }} as wanted on cast(seen.customer_id as varchar) = wanted.customer_id
    {% else %}
    select
        cast(seen.customer_id as varchar) as customer_id,
        seen.customer_id as input_id
    from seen
    {% endif %}
)

select
    cast(row_number() over (order by {{ bytewise('known.customer_id') }}) as integer) as customer_key,
    known.customer_id,
    known.input_id
from known
where known.customer_id is not null
