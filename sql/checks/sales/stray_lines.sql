-- Lines dated long after all the rest.
-- Grain: sales line.
{{ config(applies=has_strays and not is_dated, message="
    In {file}, column {header[date]!r}, a line of customer {customer_id} and product {product_id} is
    dated {date}, one of {rows:,} far from the rest. Those end on {last_date}, so the recent windows
    would be almost empty. Correct it, or leave it out with --as-of {as_of}.
") }}
select
    sales.date,
    sales.customer_id,
    sales.product_id,
    {{ as_of | literal }} as as_of
from {{ ref('input_transactions') }} as sales
inner join {{ ref('sales_period') }} as period on sales.date >= period.strays_from
