-- A window in which nobody who was sent a list bought anything.
-- Grain: at most one row.
{{ config(message="
    The transactions hold no purchase from {first_day} to {end} by anyone who was sent the campaign's lists.
") }}
select count(*) as purchases
from {{ ref('purchases_since') }} as bought
where not bought.in_control
having count(*) = 0
