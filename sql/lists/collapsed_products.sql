-- The products whose sales have just collapsed.
-- Grain: product.
select 0 as product_key
where false
