-- A catalogue of which no product may be offered, with the commonest cause.
-- Grain: at most one row.
{{ config(message="
    No product may be offered, so nothing was changed. For {products:,} of them, {cause}.{remedy}
") }}
select
    count(*) as products,
    products.withheld as cause,
    case
        when exists (select 1 from {{ ref('guarded_products') }} as guarded)
            then ' If sensitive goods are what you sell, set filters.guard = false.'
        else ''
    end as remedy
from {{ ref('products') }} as products
where not exists (select 1 from {{ ref('products') }} as offered where offered.withheld is null)
group by products.withheld
order by products desc, cause asc
limit 1
