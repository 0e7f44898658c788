-- The products that are sensitive goods or fees, with each name that says so. `filters.allow` clears
-- a name, and for the products that bear it, any wider name too: allowing the subclass "Cider" lets
-- it past the class "Alcohol", and allowing that class lets in no cider.
-- Grain: product, level.
{% set allow = settings.filters.allow %}
{{ config(keep=true) }}
{% if allow %}
with depths as (
    -- The more finely a level divides the catalogue, the deeper it is.
    select
        names.level,
        row_number() over (
            order by
                case names.level when 'product' then 1 else 0 end,
                count(distinct coalesce(names.class, '') || '/' || names.name),
                case names.level when 'subclass' then 2 when 'class' then 1 else 0 end,
                names.level
        ) as depth
    from {{ ref('product_names') }} as names
    group by names.level
),

cleared as (
    select
        names.product_id,
        max(depths.depth) as depth
    from {{ ref('product_names') }} as names
    inner join depths on names.level = depths.level
    where {{ named('names.name', allow) }}
    group by names.product_id
)

{% endif %}
select
    names.product_id,
    names.level,
    names.name,
    guarded.kind
from {{ ref('product_names') }} as names
inner join {{ ref('guarded_names') }} as guarded on names.name = guarded.name
{% if allow %}
inner join depths on names.level = depths.level
left join cleared on names.product_id = cleared.product_id
{% endif %}
where
    guarded.kind <> '{{ guard.VAGUE }}'
    -- "Cardigan, wine" is no drink if its subclass says what it is, in words and not only in codes.
    and (
        guarded.is_certain
        or not coalesce(regexp_matches(names.subclass, '[A-Za-z]{3}'), false)
        or names.subclass in (select vague.name from {{ ref('guarded_names') }} as vague where vague.kind = '{{ guard.VAGUE }}')
    )
    {% if allow %}
    and depths.depth > coalesce(cleared.depth, 0)
    and names.product_id not in ({{ allow | literal }})
    {% endif %}
