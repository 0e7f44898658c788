-- Margins that no mean can be taken of.
-- Grain: row of the catalogue.
{{ config(applies='margin' in attributes, message='In {file}, {header[margin]!r} holds an infinite margin. Correct it.') }}
select cells.product_id
from {{ cells }} as cells
where not isfinite(cells.margin)
