-- The sizes and the problems that `recsys init` shows.
-- Grain: topic, name.
select 'size' as topic, 'lines' as name, count(*) as number
from {{ ref('input_lines') }} as sales
union all
select 'size' as topic, 'returns' as name, count(*) as number
from {{ ref('input_transactions') }} as sales
where sales.amount < 0
union all
select 'size' as topic, 'customers' as name, count(*) as number
from {{ ref('customers') }} as customers
union all
select 'size' as topic, 'products' as name, count(*) as number
from {{ ref('products') }} as products
union all
select 'size' as topic, 'classes' as name, count(*) as number
from {{ ref('classes') }} as classes
union all
select 'size' as topic, 'subclasses' as name, count(*) as number
from {{ ref('subclasses') }} as subclasses
union all
select 'left out' as topic, left_out.cause as name, count(*) as number
from {{ ref('left_out') }} as left_out
group by left_out.cause
union all
select guarded.topic, guarded.name, guarded.number
from {{ ref('guard_findings') }} as guarded
