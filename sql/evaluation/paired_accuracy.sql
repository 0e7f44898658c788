-- Each method's accuracy for each judged customer and date, and how far it is above the baseline's.
-- A customer's row repeats the variety of all the method's lists.
-- Grain: date, method, customer.
{% for day in dates %}
{% for name, truth in truth_of.items() %}
{{ '' if day == dates[0] and loop.first else 'union all' }}
select
    {{ day | literal }} as as_of,
    {{ name | literal }} as method,
    {{ baselines[truth] | literal }} as baseline,
    own.customer_id,
    {% for metric in ['precision', 'recall', 'ndcg', 'hit_rate'] %}
    own."{{ metric }}",
    own."{{ metric }}" - other."{{ metric }}" as {{ metric }}_gain,
    {% endfor %}
    variety.*
from {{ ref('list_accuracy', as_of=day, method=name) }} as own
inner join {{ ref('list_accuracy', as_of=day, method=baselines[truth]) }} as other on own.customer_id = other.customer_id
cross join {{ ref('list_variety', as_of=day, method=name) }} as variety
{% endfor %}
{% endfor %}
