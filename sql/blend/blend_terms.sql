-- Each signal times its weight. `variety` takes back part of what a product earns by being widely
-- tried. `blend.discovery` makes that part larger, and adds a term for the cosine of `affinity`.
-- Grain: customer, product.
{% set discovery = settings.blend.discovery %}
{{ config(view=true) }}
select
    signals.customer_key,
    signals.product_key,
    signals.rho,
    signals.is_new,
    signals.lift,
    -{{ variety_share() }} * weights.demand * signals.demand as variety,
    {% if discovery %}
    {{ (4 * discovery) | literal }} * (coalesce(own.part, 0) + coalesce(shared.part, 0))
    / (coalesce(lengths.norm, 1) * norms.norm) as affinity,
    {% endif %}
    {% for name, _, _ in blend_model %}
    weights.{{ name }} * signals.{{ name }} as {{ name }}{{ '' if loop.last else ',' }}
    {% endfor %}
from {{ ref('blend_signals') }} as signals
cross join ({{ weight_row(blend_model, ref('blend_weights')) }}) as weights
{% if discovery %}
inner join {{ ref('product_norms') }} as norms on signals.subclass_key = norms.subclass_key
left join {{ ref('customer_norms') }} as lengths on signals.customer_key = lengths.customer_key
left join {{ ref('subclass_parts') }} as own
    on signals.customer_key = own.customer_key and signals.subclass_key = own.subclass_key
left join ({{ linked_interest(ref('class_profiles'), 'class') }}) as shared
    on signals.customer_key = shared.customer_key and signals.class_key = shared.class_key
{% endif %}
