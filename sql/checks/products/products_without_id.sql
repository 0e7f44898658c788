-- Rows of a catalogue that are no product.
-- Grain: row of the catalogue.
{{ config(applies=has_catalogue, stops=false, message='Rows of {file} with no product id: {rows:,}.') }}
select cells.product_id
from {{ cells }} as cells
where cells.product_id is null
