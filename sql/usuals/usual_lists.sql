-- The products that each customer already buys, likeliest to be bought again first. One bought only
-- once counts for less. The method `frequent`, which evaluation compares with, only counts lines.
-- Grain: customer, rank. Lawrence et al. (2001), section 2.
with scored as (
    select
        bought.customer_key,
        bought.product_key,
        bought.days,
        {% if method | default(none) == 'frequent' %}
        cast(bought.lines as double) as score
        {% else %}
        {{ rounded('bought.frequency * case when bought.days = 1 then 0.7 else 1 end * rates.rate') }} as score
        {% endif %}
    from {{ ref('usual_products') }} as bought
    inner join {{ ref('repeat_rates') }} as rates on bought.product_key = rates.product_key
    inner join {{ ref('audience') }} as audience on bought.customer_key = audience.customer_key
    inner join {{ ref('offers') }} as offers
        on audience.range_key = offers.range_key and bought.product_key = offers.product_key
    {% if 'withheld' in restrictions | default([]) %}
    anti join {{ ref('withheld_products') }} as withheld
        on bought.customer_key = withheld.customer_key and bought.product_key = withheld.product_key
    {% endif %}
),

ranked as (
    select
        scored.*,
        cast(row_number() over (
            partition by scored.customer_key order by scored.score desc, scored.product_key
        ) as integer) as rank
    from scored
)

select ranked.*
from ranked
where ranked.rank <= {{ settings.lists.top }}
