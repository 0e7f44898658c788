-- Every trial's errors on one fold. Trials share whatever steps they have in common.
-- Grain: trial.
{% for trial in trials %}
select
    {{ loop.index0 }} as trial,
    sizes.clusters,
    errors.predictions,
    errors.from_neighbours,
    errors.absolute_error,
    errors.squared_error
from {{ ref('trial_errors', **trial) }} as errors
cross join (select count(*) as clusters from {{ ref('cluster_sizes', **trial) }} as counted) as sizes
{{ '' if loop.last else 'union all' }}
{% endfor %}
