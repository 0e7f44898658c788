-- Every customer's personal catalogue, with the columns of `recommendations`.
-- Grain: customer, rank.
select
    customers.customer_id,
    lists.rank,
    products.product_id,
    lists.score,
    products.name,
    products.class,
    products.subclass,
    'usuals' as source,
    case
        when lists.days = 1 then 'You have bought it before'
        {% if 'date' in columns %}
        else 'You have bought it on ' || cast(lists.days as varchar) || ' days'
        {% else %}
        else 'You have bought it ' || cast(lists.days as varchar) || ' times'
        {% endif %}
    end as reason,
    {{ as_of | literal }} as as_of
from {{ ref('usual_lists', method='usuals') }} as lists
inner join {{ ref('customers') }} as customers on lists.customer_key = customers.customer_key
inner join {{ ref('products') }} as products on lists.product_key = products.product_key
order by lists.customer_key, lists.rank
