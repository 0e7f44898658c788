-- The names for which the guard keeps products out. One is `within` others if every product that
-- bears it is also kept out by a wider name, as "Red wines" is within "Alcohol".
-- Grain: name.
{{ config(view=true) }}
with measured as (
    select
        guarded.product_id,
        guarded.name,
        case guarded.level when 'product' then 1 when 'subclass' then 2 else 3 end as width
    from {{ ref('guarded_products') }} as guarded
),

names as (
    select
        measured.*,
        measured.width = max(measured.width) over (partition by measured.product_id) as is_widest
    from measured
)

select
    case when bool_or(names.is_widest) then 'sensitive' else 'sensitive within' end as topic,
    names.name,
    count(distinct names.product_id) as number
from names
where names.is_widest or names.width > 1
group by names.name
