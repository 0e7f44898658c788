-- A product column that only numbers the lines, with no other that could be the product.
-- Grain: at most one row.
{{ config(applies=found.numbers_lines, message="
    In {file}, {header[product_id]!r} numbers the lines, and does not say which product was bought.
    Name the product's column with columns.product_id, even if it is that one after all.
") }}
select findings.numbers_lines
from {{ ref('product_findings') }} as findings
where findings.numbers_lines
