-- One customer's lines. In place of `lines`, they make the profile steps answer at once.
-- Grain: sales line.
select lines.*
from {{ ref('lines') }} as lines
where lines.customer_key = {{ customer_key }}
