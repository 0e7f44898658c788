-- Eq. 1-3 at class level, clipped, in whole 1024ths so that numpy's sums are exact.
-- Grain: customer, dimension. Lawrence et al. (2001), section 4.2.
{{ config(view=true) }}
select
    profiles.customer_key,
    cast(space.dimension as smallint) as dimension,
    cast(floor(
        least(profiles.share / space.average_share, {{ settings.segments.clip | literal }}) * 1024 + 0.5
    ) as integer) as value
from {{ ref('class_profiles') }} as profiles
inner join {{ ref('classes') }} as classes on profiles.class_key = classes.class_key
inner join {{ ref('segment_classes') }} as space on classes.class = space.class
