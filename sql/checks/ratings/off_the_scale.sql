-- Ratings outside `ratings.scale`. Without that setting, the few that are further above the rest, or
-- further below zero and the rest, than the rest spread.
-- Grain: rating.
{% set scale = settings.ratings.scale %}
{{ config(message="
    In {file}, {header[rating]!r} is {rating:g} on {ratings:,} of the rows, which is off the scale of the
    rest. Correct it, or give the whole scale as ratings.scale = [lowest, highest].
") }}
with given as (
    select
        cells.rating,
        count(*) as ratings
    from {{ cells }} as cells
    where cells.rating is not null and cells.customer_id is not null and cells.product_id is not null
    group by cells.rating
),

placed as (
    select
        given.*,
        sum(given.ratings) over (order by given.rating desc) / sum(given.ratings) over () as share_from_here,
        sum(given.ratings) over (order by given.rating) / sum(given.ratings) over () as share_up_to_here,
        lag(given.rating) over (order by given.rating) as below,
        lead(given.rating) over (order by given.rating) as above,
        row_number() over (order by given.rating) as place,
        min(given.rating) over () as lowest,
        max(given.rating) over () as highest
    from given
)

select
    placed.rating,
    placed.ratings
from placed
where
    not isfinite(placed.rating)
    {% if scale %}
    or placed.rating not between {{ scale[0] | literal }} and {{ scale[1] | literal }}
    {% else %}
    or (placed.place > 3 and placed.share_from_here <= 0.1 and placed.rating - placed.below > placed.below - placed.lowest)
    or (placed.rating < 0 and placed.share_up_to_here <= 0.1 and placed.above - placed.rating > placed.highest - placed.above + 1)
    {% endif %}
