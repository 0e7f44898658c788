-- One customer's score for one product, split among the subclasses that the customer spends in:
-- the interest there times the product's weight there, over both norms. Rho adds a last row.
-- Grain: subclass. Lawrence et al. (2001), eq. 6 and 7.
with own as (
    select
        interests.subclass_key,
        interests.class_key,
        interests.share,
        interests.interest,
        norms.norm
    from {{ ref('interests') }} as interests
    inner join {{ ref('customer_norms') }} as norms on interests.customer_key = norms.customer_key
    where interests.customer_key = {{ customer_key }}
),

product as (
    select
        eligible.class_key,
        eligible.subclass_key,
        eligible.rho,
        norms.norm
    from {{ ref('eligible_products') }} as eligible
    inner join {{ ref('product_norms') }} as norms on eligible.subclass_key = norms.subclass_key
    where eligible.product_key = {{ product_key }}
),

terms as (
    select
        own.subclass_key,
        case
            when near.lift is not null then 'a rule links it to the product''s subclass'
            when near.weight is not null then 'the product''s own subclass'
            when far.lift is not null then 'a rule links its class to the product''s'
            else 'in the product''s class'
        end as meaning,
        {{ 'own.interest' if settings.affinity.profile == 'normalised' else 'own.share' }} as value,
        coalesce(near.weight, 0) + coalesce(far.weight, 0) as weight,
        own.interest / own.norm / product.norm as scaled,
        product.rho
    from own
    cross join product
    {% for links, level in [('near', 'subclass'), ('far', 'class')] %}
    left join {{ ref('affinity_links') }} as {{ links }}
        on
            {{ links }}.level = '{{ level }}'
            and own.{{ level }}_key = {{ links }}.source_key
            and product.{{ level }}_key = {{ links }}.target_key
    {% endfor %}
    where coalesce(near.weight, far.weight) is not null
),

parts as (
    select
        case
            when not {{ may_name('subclass', 'terms.subclass_key') }} then '(not named)'
            when subclasses.class_label = subclasses.subclass_label then subclasses.class_label
            else subclasses.class_label || ': ' || subclasses.subclass_label
        end as signal,
        terms.meaning,
        terms.value,
        terms.weight,
        terms.scaled * terms.weight as contribution,
        0 as is_last
    from terms
    inner join {{ ref('subclasses') }} as subclasses on terms.subclass_key = subclasses.subclass_key
    union all
    select
        'rho' as signal,
        'the weight of its margin and class' as meaning,
        cast(null as double) as value,
        max(terms.rho) as weight,
        (max(terms.rho) - 1) * sum(terms.scaled * terms.weight) as contribution,
        1 as is_last
    from terms
    having max(terms.rho) <> 1
)

select
    row_number() over (order by parts.is_last asc, parts.contribution desc, parts.signal asc) as position,
    parts.signal,
    parts.meaning,
    parts.value,
    parts.weight,
    parts.contribution,
    exists (
        select 1
        from {{ ref('candidates') }} as candidates
        inner join {{ ref('customer_pools') }} as pools on candidates.pool_key = pools.pool_key
        where pools.customer_key = {{ customer_key }} and candidates.product_key = {{ product_key }}
    ) as is_candidate
from parts
