-- How many of a job's rows came from each source.
-- Grain: source.
select
    results.source,
    count(*) as row_count
from {{ ref(result) }} as results
group by results.source
