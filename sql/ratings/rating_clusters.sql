-- Each customer's neighbourhood. k-means promises no sizes, and cannot part identical customers, so
-- a cluster that would take more than `allowance` work a rating is dealt into equal parts.
-- Grain: customer.
{% if clusters == 1 %}
select
    customers.customer_key,
    0 as cluster
from {{ ref('customers') }} as customers
{% else %}
with raters as (
    select
        members.cluster,
        cast(count(*) as double) as raters
    from {{ ref('known_ratings') }} as ratings
    inner join {{ ref('taste_clusters') }} as members on ratings.customer_key = members.customer_key
    group by members.cluster, ratings.product_key
),

loads as (
    select
        raters.cluster,
        sum(raters.raters) as ratings,
        sum(raters.raters * (raters.raters - 1) / 2) as meetings
    from raters
    group by raters.cluster
),

queued as (
    select
        members.customer_key,
        members.cluster,
        count(*) over (partition by members.cluster) as size,
        row_number() over (
            partition by members.cluster
            order by {{ draw('members.customer_id', 'cluster parts') }}, members.customer_key
        ) as place
    from {{ ref('taste_clusters') }} as members
),

dealt as (
    select
        queued.customer_key,
        queued.cluster,
        queued.place % cast(greatest(1, ceil(coalesce(
            {{ correlation_work('loads.meetings', 'queued.size') }} / loads.ratings / {{ allowance | literal }}, 1
        ))) as bigint) as part
    from queued
    left join loads on queued.cluster = loads.cluster
)

select
    dealt.customer_key,
    cast(dense_rank() over (order by dealt.cluster, dealt.part) - 1 as integer) as cluster
from dealt
{% endif %}
