-- The share of each customer's spending that went to each subclass.
-- Grain: customer, subclass. Lawrence et al. (2001), eq. 2.
{{ config(view=true) }}
select
    spend.customer_key,
    spend.subclass_key,
    cast(spend.spend as double) / totals.spend as share
from {{ ref('subclass_spend') }} as spend
inner join {{ ref('customer_spend') }} as totals on spend.customer_key = totals.customer_key
