-- The products of a run of format 1, which had no `is_excluded`.
-- Grain: product.
{{ config(view=true) }}
select
    products.*,
    coalesce(
        products.withheld = 'the catalogue marks it as not eligible' or products.withheld like 'filters.exclude%', false
    ) as is_excluded
from {{ stored }} as products
