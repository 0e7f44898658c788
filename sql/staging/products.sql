-- Every product, with a key that follows the order of the ids as text and lasts for one run.
-- `withheld` says why a product is offered to nobody, and is null if it may be offered. One that
-- `is_excluded` was ruled out by the retailer.
-- Grain: product.
{% set filters = settings.filters %}
{% set new_since = as_of.fromordinal(as_of.toordinal() - settings.candidates.new_days) %}
{% set is_new = 'coalesce(catalogue.introduced >= ' ~ new_since | literal ~ ', false)' %}
{{ config(keep=true) }}
with judged as (
    select
        listed.*,
        case
            when not listed.eligible then 'the catalogue marks it as not eligible'
            when {{ named('listed.class', filters.exclude_classes) }}
                then 'filters.exclude_classes names its class'
            when {{ named('listed.subclass', filters.exclude_subclasses) }}
                then 'filters.exclude_subclasses names its subclass'
            {% if filters.exclude_products %}
            when listed.product_id in ({{ filters.exclude_products | literal }})
                then 'filters.exclude_products names it'
            {% endif %}
        end as exclusion
    from {{ ref('catalogue') }} as listed
),

guarded as (
    select
        names.product_id,
        min({{ bytewise('names.kind') }}) as kind
    from {{ ref('guarded_products') }} as names
    group by names.product_id
)

select
    cast(row_number() over (order by {{ bytewise('catalogue.product_id') }}) as integer)
        as product_key,
    catalogue.product_id,
    catalogue.input_id,
    subclasses.class_key,
    subclasses.subclass_key,
    catalogue.class,
    catalogue.subclass,
    catalogue.name,
    catalogue.brand,
    catalogue.margin,
    {{ is_new }} as is_new,
    catalogue.exclusion is not null as is_excluded,
    case
        when subclasses.subclass_key is null then 'it has no class or subclass'
        when catalogue.exclusion is not null then catalogue.exclusion
        when guarded.kind is not null
            then 'the guard takes it for ' || guarded.kind || ' by its name, which filters.allow does not clear'
        {% if filters.only_classes %}
        when not ({{ named('catalogue.class', filters.only_classes) }}{{ ' or ' ~ is_new if filters.new_from_any_class else '' }})
            then 'filters.only_classes does not name its class'
        {% endif %}
        when catalogue.introduced > {{ as_of | literal }} then 'it is not introduced yet'
        when catalogue.available_from > {{ as_of | literal }} then 'it is not available yet'
        when catalogue.available_until < {{ as_of | literal }} then 'it is no longer available'
    end as withheld
from judged as catalogue
left join guarded on catalogue.product_id = guarded.product_id
left join {{ ref('subclasses') }} as subclasses
    on catalogue.class = subclasses.class and catalogue.subclass = subclasses.subclass
