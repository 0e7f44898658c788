-- A line whose product is in the catalogue, if there is one.
-- Grain: at most one row.
{% set id = 'cast(%s.product_id as varchar)' if as_text else '%s.product_id' %}
select 1 as found
from {{ lines }} as lines
where {{ id % 'lines' }} in (select {{ id % 'listed' }} from {{ listed }} as listed)
limit 1
