-- The products worth scoring for each taste group and range: the best for the group's centre, spread
-- over enough subclasses and classes to fill a list, and the best new products. The rough score that
-- ranks them has the built-in weights, since the learned ones are fitted on these candidates.
-- Grain: range, taste group, product.
{% set back = weeks_back | default(0) %}
{% set lists = settings.lists %}
{% set top = [lists.top, 20] | max %}
{% set best_first = 'order by rough_score desc, product_key' %}
{{ config(keep=true) }}
with depth as (
    select
        {% if back %}
        150
        {% elif settings.blend.candidates %}
        {{ settings.blend.candidates }}
        {% else %}
        greatest({{ 5 * top }}, least(600, 1500000 // greatest(count(*), 1)))
        {% endif %}
            as products,
        count(*) as customers
    from {{ ref('customer_activity', weeks_back=0) }} as activity
),

roughly_scored as (
    select
        centres.taste_group,
        products.product_key,
        products.class_key,
        products.subclass_key,
        products.is_new,
        (1 - {{ 0 if back else variety_share() }}) * priors.demand * products.demand
        + priors.reach * products.reach
        + priors.loyalty * products.loyalty
        + priors.taste * ln(greatest(1 + {{ taste_lift('centres', 'products') | indent(8) }}, 0) + 0.5) as rough_score
    from {{ ref('taste_centres') }} as centres
    cross join {{ ref('blend_products') }} as products
    cross join ({{ weight_row(blend_model, ref('blend_priors'), 'built_in') }}) as priors
),

offered as (
    select
        roughly_scored.taste_group,
        roughly_scored.product_key,
        roughly_scored.class_key,
        roughly_scored.subclass_key,
        {% if back %}
        0 as range_key,
        false as is_new,
        {{ rounded('roughly_scored.rough_score') }} as rough_score
    from roughly_scored
        {% else %}
        offers.range_key,
        roughly_scored.is_new,
        {{ rounded('roughly_scored.rough_score + ln(offers.rho)') }} as rough_score
    from roughly_scored
    inner join (
        select distinct customers.range_key, customers.taste_group from {{ ref('blend_customers') }} as customers
    ) as served on roughly_scored.taste_group = served.taste_group
    inner join {{ ref('offers') }} as offers
        on served.range_key = offers.range_key and roughly_scored.product_key = offers.product_key
        {% endif %}
),

in_subclass as (
    select
        offered.*,
        row_number() over (partition by range_key, taste_group, subclass_key, is_new {{ best_first }}) as subclass_rank
    from offered
),

in_class as (
    select
        in_subclass.*,
        depth.products as depth,
        row_number() over (
            partition by in_subclass.range_key, in_subclass.taste_group, in_subclass.class_key, in_subclass.is_new
            order by in_subclass.rough_score desc, in_subclass.product_key
        ) as class_rank
    from in_subclass
    cross join depth
    where (in_subclass.subclass_rank - 1) * {{ top }} < cast(depth.products as bigint) * {{ lists.per_subclass }}
),

ranked as (
    select
        in_class.*,
        row_number() over (partition by range_key, taste_group {{ best_first }}) as place,
        count(case when in_class.is_new then 1 end)
            over (partition by range_key, taste_group {{ best_first }}) as place_among_new
    from in_class
    where (in_class.class_rank - 1) * {{ top }} < cast(in_class.depth as bigint) * {{ lists.per_class }}
)

select
    ranked.range_key,
    ranked.taste_group,
    ranked.product_key
from ranked
where ranked.place <= ranked.depth or (ranked.is_new and ranked.place_among_new * 3 <= ranked.depth)
