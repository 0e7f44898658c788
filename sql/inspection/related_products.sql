-- The eligible products that go with one product more often than by chance. The order is by the
-- Poisson deviance of that excess: the share alone favours best-sellers, and the lift alone flukes.
-- Grain: relation, product.
{% set relations = {'same basket': 'basket_companions'} if 'basket_id' in columns or 'date' in columns else {} %}
with measured as (
    {% for relation, step in dict(relations, **{'same customers': 'customer_companions'}).items() %}
    select
        '{{ relation }}' as relation,
        others.product_key,
        others.together,
        own.together as out_of,
        own.together * others.usual_share as expected
    from {{ ref(step) }} as others
    cross join {{ ref(step) }} as own
    where own.product_key = {{ product_key }} and others.product_key <> {{ product_key }}
    {{ '' if loop.last else 'union all' }}
    {% endfor %}
),

ranked as (
    select
        measured.*,
        row_number() over (
            partition by measured.relation
            order by
                {{ rounded(excess_deviance('measured.together', 'measured.expected')) }} desc,
                measured.product_key asc
        ) as rank
    from measured
    inner join {{ ref('products') }} as products on measured.product_key = products.product_key
    anti join {{ ref('unnamed_products') }} as unnamed on measured.product_key = unnamed.product_key
    where products.withheld is null and measured.together >= 2 and measured.together > measured.expected + 1e-9
)

select
    ranked.relation,
    cast(ranked.rank as integer) as rank,
    products.product_id,
    products.name,
    products.class,
    products.subclass,
    ranked.together,
    ranked.out_of,
    cast(ranked.together as double) / ranked.out_of as share,
    ranked.together / ranked.expected as lift
from ranked
inner join {{ ref('products') }} as products on ranked.product_key = products.product_key
where ranked.rank <= {{ top }}
