-- The distribution of each source's scores, in equal bins from 0. The last bin also holds the far
-- tail, which would squeeze all the rest into the first.
-- Grain: source, bin.
{% set bins = 24 %}
with spans as (
    select
        lists.source,
        count(*) as listed,
        greatest(least(max(lists.score), avg(lists.score) + 4 * stddev_pop(lists.score)), 1e-9) / {{ bins }} as width
    from {{ ref('recommendations') }} as lists
    group by lists.source
),

binned as (
    select
        lists.source,
        cast(least(greatest(floor(lists.score / spans.width), 0), {{ bins - 1 }}) as integer) as bin
    from {{ ref('recommendations') }} as lists
    inner join spans on lists.source = spans.source
)

select
    binned.source,
    spans.listed,
    binned.bin * spans.width as score_from,
    (binned.bin + 1) * spans.width as score_to,
    cast(count(*) as double) / spans.listed as share
from binned
inner join spans on binned.source = spans.source
group by binned.source, binned.bin, spans.width, spans.listed
