-- The mean share of each subclass, over all customers with spend. A rare subclass's total can be
-- tiny and a common one's large, so the coarse and fine parts are each summed exactly.
-- Grain: subclass. The denominator of Lawrence et al. (2001), eq. 3.
{% set coarse = 'floor(shares.share * 16777216) / 16777216' %}
{{ config(keep=true) }}
with totals as (
    select
        shares.subclass_key,
        sum({{ coarse }})
        + {{ exact_sum('shares.share - ' ~ coarse, 52) }} as share
    from {{ ref('spend_shares') }} as shares
    group by shares.subclass_key
)

select
    totals.subclass_key,
    subclasses.class_key,
    greatest(totals.share, 1e-16) / everyone.customers as share
from totals
inner join {{ ref('subclasses') }} as subclasses on totals.subclass_key = subclasses.subclass_key
cross join (select count(*) as customers from {{ ref('customer_spend') }} as spenders) as everyone
