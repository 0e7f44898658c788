-- A file without a whole rating.
-- Grain: at most one row.
{{ config(message='{file} has no row with a customer, a product and a rating.') }}
select counts.given
from {{ ref('rating_counts') }} as counts
where counts.pairs = 0
