-- What each customer's device receives: list 1 is their recommendations, and list 2 their usuals.
-- A customer with neither has one row of list 0. The control group gets its usuals like the rest.
-- Grain: customer, list, rank.
{% set item = ['rank', 'product_id', 'score', 'name', 'class', 'subclass', 'source', 'reason'] %}
{{ config(view=true) }}
with items as (
    {% for table in [ref('recommendations'), ref('usuals', method='usuals')] %}
    select
        listed.customer_id,
        {% for column in item %}
        listed.{{ column }},
        {% endfor %}
        {{ loop.index }} as list_number
    from {{ table }} as listed
    {{ 'union all' if loop.first else '' }}
    {% endfor %}
)

select
    customers.customer_key,
    customers.customer_id,
    cast({{ campaign | default(none) | literal }} as varchar) as campaign,
    {{ as_of | literal }} as as_of,
    {% for column in item %}
    items.{{ column }},
    {% endfor %}
    coalesce(items.list_number, 0) as list_number
from {{ ref('audience') }} as audience
inner join {{ ref('customers') }} as customers on audience.customer_key = customers.customer_key
left join items on customers.customer_id = items.customer_id
