-- How many ratings were left out.
-- Grain: cause.
select
    judged.cause,
    count(*) as ratings
from {{ ref('judged_ratings') }} as judged
where judged.cause is not null
group by judged.cause
