-- Every product, with a key that follows the order of the ids as text and lasts for one run.
-- `withheld` says why a product is offered to nobody, and is null if it may be offered.
-- Grain: product.
{% set filters = settings.filters %}
{% set new_since = as_of.fromordinal(as_of.toordinal() - settings.candidates.new_days) %}
{% set is_new = 'coalesce(catalogue.introduced >= ' ~ new_since | literal ~ ', false)' %}
{{ config(keep=true) }}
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
    case
        when subclasses.subclass_key is null then 'it has no class or subclass'
        when not catalogue.eligible then 'the catalogue marks it as not eligible'
        when subclasses.sensitive is not null then 'its kind is withheld unless filters.allow names it'
        when {{ named('catalogue.class', filters.exclude_classes) }}
            then 'filters.exclude_classes names its class'
        when {{ named('catalogue.subclass', filters.exclude_subclasses) }}
            then 'filters.exclude_subclasses names its subclass'
        {% if filters.exclude_products %}
        when catalogue.product_id in ({{ filters.exclude_products | literal }})
            then 'filters.exclude_products names it'
        {% endif %}
        {% if filters.only_classes %}
        when not ({{ named('catalogue.class', filters.only_classes) }}{{ ' or ' ~ is_new if filters.new_from_any_class else '' }})
            then 'filters.only_classes does not name its class'
        {% endif %}
        when catalogue.introduced > {{ as_of | literal }} then 'it is not introduced yet'
        when catalogue.available_from > {{ as_of | literal }} then 'it is not available yet'
        when catalogue.available_until < {{ as_of | literal }} then 'it is no longer available'
    end as withheld
from {{ ref('catalogue') }} as catalogue
left join {{ ref('subclasses') }} as subclasses
    on catalogue.class = subclasses.class and catalogue.subclass = subclasses.subclass
