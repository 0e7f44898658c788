-- The four reasons that a product may be offered for, in a shopper's terms.
-- Grain: reason.
select
    products.product_key * 4 + kinds.kind as reason_key,
    case
        when kinds.kind = 0 then 'New in the range'
        when kinds.kind = 1 then 'A favourite of shoppers who buy what you buy'
        when kinds.kind = 2 and {{ may_name('subclass', 'products.subclass_key') }}
            then 'Because you buy ' || subclasses.subclass_label
        when products.new_buyers < 2 then 'Other shoppers have bought it'
        {% if 'date' in columns %}
        else cast(products.new_buyers as varchar) || ' shoppers tried it in the last four weeks'
        {% else %}
        else 'Bought by ' || cast(products.new_buyers as varchar) || ' other shoppers'
        {% endif %}
    end as reason
from {{ ref('blend_products') }} as products
inner join {{ ref('subclasses') }} as subclasses on products.subclass_key = subclasses.subclass_key
cross join (values (0), (1), (2), (3)) as kinds (kind)
