-- Every customer, with a key that follows the order of the ids as text and lasts for one run.
-- Grain: customer.
{{ config(keep=true) }}
select
    cast(row_number() over (order by {{ bytewise('cast(seen.customer_id as varchar)') }}) as integer)
        as customer_key,
    cast(seen.customer_id as varchar) as customer_id,
    seen.customer_id as input_id
from (select distinct history.customer_id from {{ ref('history') }} as history) as seen
