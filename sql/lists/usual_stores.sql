-- The store that each customer visited on the most days of the profile window, or failing that of
-- the whole history. Ties go to the latest visit. Without dates, lines are counted.
-- Grain: customer.
with visits as (
    select
        history.customer_id,
        history.store_id,
        {% if 'date' in columns %}
        cast(date_diff('day', history.date, {{ as_of | literal }}) as integer) as age
        {% else %}
        1 as age
        {% endif %}
    from {{ ref('history') }} as history
    where history.store_id is not null
    {% if 'date' in columns %}
    group by history.customer_id, history.store_id, history.date
    {% endif %}
),

counted as (
    select
        visits.customer_id,
        cast(visits.store_id as varchar) as store_id,
        count(case when visits.age <= {{ settings.profile.days }} then 1 end) as recent_visits,
        count(*) as all_visits,
        min(visits.age) as age
    from visits
    group by visits.customer_id, visits.store_id
)

select
    counted.customer_id as input_id,
    counted.store_id
from counted
qualify row_number() over (
    partition by counted.customer_id
    order by
        counted.recent_visits desc,
        case when counted.recent_visits = 0 then counted.all_visits else 0 end desc,
        counted.age asc,
        {{ bytewise('counted.store_id') }} asc
) = 1
