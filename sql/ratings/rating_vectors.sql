-- Unit-length rating vectors, in whole 65536ths so that numpy's sums are exact.
-- Grain: customer, dimension.
{{ config(view=true) }}
select
    cells.customer_key,
    cells.dimension,
    cast(floor(cells.stars / lengths.length * 65536 + 0.5) as integer) as value
from {{ ref('rating_coordinates') }} as cells
inner join {{ ref('rating_lengths') }} as lengths on cells.customer_key = lengths.customer_key
