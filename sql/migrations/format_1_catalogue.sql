-- The names for the guard to screen, since a run of format 1 stored no `guarded_products`.
-- Grain: product.
{{ config(view=true) }}
select
    products.product_id,
    products.class,
    products.subclass,
    products.name
from {{ stored }} as products
