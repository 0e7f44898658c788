-- The product vector's class part: what a product of the target class gives to every subclass of
-- the source class. A link with a lift comes from a rule.
-- Grain: source class, target class. Lawrence et al. (2001), eq. 6.
{% set source, target = ('body', 'head') if settings.affinity.rule_direction == 'forward' else ('head', 'body') %}
select
    classes.class_key as source_key,
    classes.class_key as target_key,
    {{ settings.affinity.same_class | literal }} as weight,
    cast(null as double) as lift
from {{ ref('classes') }} as classes
union all
select
    sources.class_key as source_key,
    targets.class_key as target_key,
    {{ settings.affinity.associated_class | literal }} as weight,
    rules.lift
from {{ ref('rules') }} as rules
inner join {{ ref('classes') }} as sources on rules.{{ source }}_class = sources.class
inner join {{ ref('classes') }} as targets on rules.{{ target }}_class = targets.class
where rules.level = 'class'
