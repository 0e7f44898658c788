-- The names for which the guard keeps products out. One is `within` others if every product that
-- bears it is also kept out by a wider name, as "Red wines" is within "Alcohol".
-- Grain: name.
{% set width = "case guarded.level when 'product' then 1 when 'subclass' then 2 else 3 end" %}
{{ config(view=true) }}
select
    case when bool_or(names.is_widest) then 'sensitive' else 'sensitive within' end as topic,
    names.name,
    count(distinct names.product_id) as number
from (
    select
        guarded.product_id,
        guarded.name,
        {{ width }} = max({{ width }}) over (partition by guarded.product_id) as is_widest,
        guarded.level
    from {{ ref('guarded_products') }} as guarded
) as names
where names.is_widest or names.level <> 'product'
group by names.name
