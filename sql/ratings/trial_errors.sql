-- One predictor's errors on one fold, as shares of the scale.
-- Grain: one row. Sarwar et al. (2002), section 4.2.
with errors as (
    select
        least(1, greatest(0, estimates.estimate)) - estimates.value as error,
        estimates.neighbours
    from {{ ref('rating_estimates') }} as estimates
)

select
    count(*) as predictions,
    count(case when errors.neighbours > 0 then 1 end) as from_neighbours,
    {{ exact_sum('abs(errors.error)', 28) }} as absolute_error,
    {{ exact_sum('errors.error * errors.error', 28) }} as squared_error
from errors
