-- Why a best-seller is offered.
-- Grain: reason.
select
    popularity.product_key as reason_key,
    {% if 'date' in columns %}'Bought lately by '{% else %}'Bought by '{% endif %}
    || case
        when popularity.share >= 0.01 then cast(cast(floor(popularity.share * 100 + 0.5) as integer) as varchar) || '% of shoppers'
        when popularity.buyers = 1 then 'another shopper'
        else cast(popularity.buyers as varchar) || ' other shoppers'
    end as reason
from {{ ref('popularity') }} as popularity
