-- The lists that the control group would have had.
-- Grain: customer, rank.
{{ config(keep=true) }}
select unseen.*
from {{ ref('recommendations', for_control=true) }} as unseen
