{# The signals of `blend`'s two linear models: name, built-in weight, meaning. #}
{% set demand_model = [
    ('trials', 0.95, 'First-time buyers over 13 weeks'),
    ('trial_trend', 0.2, 'First-time buyers over 4 weeks, against 13'),
    ('older_trials', 0.25, 'First-time buyers over 52 weeks, against 13'),
    ('repeat_sales', -0.2, 'Sales lines for each first-time buyer'),
    ('week_trend', 0.1, 'Sales in the last week, against 4'),
    ('month_trend', 0.0, 'Sales over 4 weeks, against 13'),
    ('lasting_trend', 0.4, 'Both trends, for a product whose changes tend to last'),
    ('idle', 0.0, 'The share of 13 weeks without a sale'),
    ('arrival', 0.35, 'Both trends, for a product with idle weeks'),
    ('steadiness', 0.05, 'The worst of 4 weeks, against their mean'),
    ('class_trend', 0.2, 'Sales of the class over 4 weeks, against 13'),
    ('season', 0.4, 'How sales changed over the coming 4 weeks last year'),
] %}
{% set blend_model = [
    ('demand', 1.0, 'How many shoppers are forecast to try it'),
    ('reach', 0.5, 'How few shoppers are left who have not tried it'),
    ('loyalty', 0.4, 'How often its buyers buy it again'),
    ('staple', -0.2, 'Loyalty, for a customer who has tried many products'),
    ('taste', 1.8, 'How much shoppers with similar purchases favour it'),
    ('leaning', 0.0, 'Whether they favour it at all'),
    ('shelf_share', 0.15, 'Its share of its subclass'),
    ('shelf_known', 0.45, 'The customer buys from its subclass'),
] %}

{# The share of the demand term that is given up for variety. The first part costs few hits. #}
{% macro variety_share() -%}
{{ (0.1 + 0.8 * settings.blend.discovery) | literal }}
{%- endmacro %}

{# A model's signals as rows, but for those named in `off`. #}
{% macro signal_rows(model, off) -%}
{% for name, weight, meaning in model if name not in off %}
select {{ loop.index }} as position, '{{ name }}' as signal, {{ weight | literal }} as built_in, '{{ meaning }}' as meaning
{{ '' if loop.last else 'union all' }}
{% endfor %}
{%- endmacro %}

{# A table of weights as one row, with 0 for the signals that it lacks. #}
{% macro weight_row(model, table, column='weight') -%}
select
    {% for name, _, _ in model %}
    coalesce(max(case when learned.signal = '{{ name }}' then learned.{{ column }} end), 0) as {{ name }}{{ '' if loop.last else ',' }}
    {% endfor %}
from {{ table }} as learned
{%- endmacro %}

{# How much more than the average customer this one should like a product: 0 is no more, 1 twice as much. #}
{% macro taste_lift(customer, product) -%}
(
    {% for k in range(settings.blend.factors) %}
    {{ '' if loop.first else '+ ' }}{{ customer }}.f{{ k }} * {{ product }}.f{{ k }}
    {% endfor %}
)
{%- endmacro %}

{# What a purchase counts for in a customer's taste: more if repeated, less as it ages. In 64ths. #}
{% macro purchase_weight(purchases) -%}
floor(64 * exp(0.35 * ln(cast({{ purchases }}.times as double)) - cast({{ purchases }}.last_age as double) / 260) + 0.5)
{%- endmacro %}
