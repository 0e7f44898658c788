-- The product vector's correction: what a product of the target subclass gives to the source
-- subclass on top of `class_weight`, so that the highest weight that applies is the one that counts.
-- Grain: source subclass, target subclass. Lawrence et al. (2001), eq. 6.
{% set source, target = ('body', 'head') if settings.affinity.rule_direction == 'forward' else ('head', 'body') %}
with linked as (
    select
        subclasses.subclass_key as source_key,
        subclasses.subclass_key as target_key,
        subclasses.class_key as source_class_key,
        subclasses.class_key as target_class_key,
        {{ settings.affinity.own_subclass | literal }} as weight,
        cast(null as double) as lift
    from {{ ref('subclasses') }} as subclasses
    union all
    select
        sources.subclass_key as source_key,
        targets.subclass_key as target_key,
        sources.class_key as source_class_key,
        targets.class_key as target_class_key,
        {{ settings.affinity.associated_subclass | literal }} as weight,
        rules.lift
    from {{ ref('rules') }} as rules
    inner join {{ ref('subclasses') }} as sources
        on rules.{{ source }}_class = sources.class and rules.{{ source }}_subclass = sources.subclass
    inner join {{ ref('subclasses') }} as targets
        on rules.{{ target }}_class = targets.class and rules.{{ target }}_subclass = targets.subclass
)

select
    linked.source_key,
    linked.target_key,
    linked.weight - coalesce(classes.weight, 0) as weight,
    coalesce(classes.weight, 0) as class_weight,
    linked.lift
from linked
left join {{ ref('class_weights') }} as classes
    on linked.source_class_key = classes.source_key and linked.target_class_key = classes.target_key
where linked.weight > coalesce(classes.weight, 0)
