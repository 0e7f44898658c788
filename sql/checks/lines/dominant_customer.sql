-- A customer with far more lines than any other, who may be a till's default or a store's own card.
-- Grain: customer.
{{ config(message="
    In {file}, the customer {customer_id!r} has {share:.0%} of the lines, far more than the
    rest. If that id stands for nobody, name it in input.anonymous_customers, and otherwise in
    input.real_customers.
") }}
select
    suspects.customer_id,
    suspects.share
from {{ ref('placeholder_customers') }} as suspects
where not suspects.is_certain
