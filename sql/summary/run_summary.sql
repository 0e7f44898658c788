-- The figures that close a run.
-- Grain: one row.
{{ config(keep=true) }}
with lengths as (
    select
        lists.customer_key,
        count(*) as products
    from {{ ref('lists') }} as lists
    group by lists.customer_key
)

select
    (select count(*) from {{ ref('lines') }} as lines) as lines_used,
    (select count(*) from {{ ref('audience') }} as audience) as customers,
    (select count(*) from lengths) as customers_served,
    (select count(*) from lengths where lengths.products = {{ settings.lists.top }}) as full_lists,
    (select cast(coalesce(sum(lengths.products), 0) as bigint) from lengths) as recommendations,
    (select count(*) from {{ ref('fills') }} as fills) as filled,
    cast(novelty.in_new_subclass as double) / nullif(novelty.listed, 0) as new_subclass_share,
    cast(novelty.in_new_class as double) / nullif(novelty.listed, 0) as new_class_share
from {{ ref('novelty') }} as novelty
