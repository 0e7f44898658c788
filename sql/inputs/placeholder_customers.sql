-- The customer ids that stand for nobody. A word such as GUEST is one, and so is a number such as 0
-- or -1 that has twice the lines of any ordinary id. An ordinary id that dwarfs the rest is in doubt.
-- Grain: customer.
{% set known = settings.input.anonymous_customers | list + export.anonymous %}
with counted as (
    select
        cast(cells.customer_id as varchar) as customer_id,
        count(*) as lines
    from {{ cells }} as cells
    where cells.customer_id is not null
    group by cells.customer_id
),

marked as (
    select
        counted.*,
        {{ bare_word('counted.customer_id') }} in (
            '', 'guest', 'guestcustomer', 'guestcheckout', 'guestuser', 'gast',
            'anon', 'anonymous', 'unknown', 'none', 'nocustomer', 'nocard',
            'cash', 'cashsale', 'cashsales', 'cashcustomer', 'walkin', 'walkincustomer'
        )
        {% if known %}
        or counted.customer_id in ({{ known | literal }})
        {% endif %}
            as is_named,
        regexp_full_match(counted.customer_id, '0+|-[0-9]|-?9{3,}') as is_round
    from counted
    {% if settings.input.real_customers %}
    where counted.customer_id not in ({{ settings.input.real_customers | literal }})
    {% endif %}
),

busiest as (
    select marked.lines from marked where not (marked.is_named or marked.is_round) order by marked.lines desc limit 5
),

everyone as (
    select
        count(*) as customers,
        sum(marked.lines) as lines,
        (select max(busiest.lines) from busiest) as most,
        (select min(busiest.lines) from busiest) as fifth_most
    from marked
)

select
    marked.customer_id,
    marked.is_named or marked.is_round as is_certain,
    marked.lines / everyone.lines as share
from marked
cross join everyone
where
    marked.is_named
    or (marked.is_round and marked.lines >= 2 * everyone.most and everyone.customers > 4)
    or (marked.lines >= greatest(10 * everyone.fifth_most, 0.2 * everyone.lines) and everyone.customers > 30)
