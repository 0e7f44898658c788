-- The rest of the dot product, for the subclasses that a customer buys and those linked to them.
-- Grain: customer, subclass.
{{ config(view=true) }}
{{ linked_interest(ref('interests'), 'subclass') }}
