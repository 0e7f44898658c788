-- What the weights are learned from: the sample's unbought candidates as they stood four weeks ago,
-- and whether each was then tried. That takes eight weeks of history.
-- Grain: customer, product.
{% if first_date and (as_of - first_date).days >= 56 %}
select
    signals.customer_key,
    signals.product_key,
    {% for name, _, _ in blend_model %}
    signals.{{ name }},
    {% endfor %}
    triers.trials,
    purchases.first_age is not null as tried
from {{ ref('blend_signals', weeks_back=4) }} as signals
inner join {{ ref('sample_triers', weeks_back=4) }} as triers on signals.customer_key = triers.customer_key
left join (
    select bought.*
    from {{ ref('purchases') }} as bought
    where bought.customer_key in (select triers.customer_key from {{ ref('sample_triers', weeks_back=4) }} as triers)
) as purchases on signals.customer_key = purchases.customer_key and signals.product_key = purchases.product_key
where coalesce(purchases.first_age, 0) <= 28
{% else %}
select false as tried
{% endif %}
