-- The Euclidean length of the product vector, which all products of a subclass share.
-- Grain: subclass.
{{ config(keep=true) }}
with class_squares as (
    select
        weights.target_key as class_key,
        {{ exact_sum('weights.weight * weights.weight * sources.subclass_count', 32) }} as square
    from {{ ref('class_weights') }} as weights
    inner join {{ ref('classes') }} as sources on weights.source_key = sources.class_key
    group by weights.target_key
),

corrections as (
    select
        weights.target_key as subclass_key,
        {{ exact_sum('weights.weight * (weights.weight + 2 * weights.class_weight)', 32) }} as square
    from {{ ref('subclass_weights') }} as weights
    group by weights.target_key
)

select
    subclasses.subclass_key,
    sqrt(class_squares.square + coalesce(corrections.square, 0)) as norm
from {{ ref('subclasses') }} as subclasses
inner join class_squares on subclasses.class_key = class_squares.class_key
left join corrections on subclasses.subclass_key = corrections.subclass_key
