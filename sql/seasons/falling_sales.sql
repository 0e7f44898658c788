-- The products, subclasses and classes whose lines fell in the last week, in one of two ways:
--   a season is over: sales rose from next to nothing to a peak in one of the three weeks before,
--     and are down to half of it;
--   sales have stopped: they are down to a sixth of those three weeks' mean, and to half of their
--     quietest rate, which a product coming off a promotion is not.
-- Each fall must show in lines and in the share of the traffic, so that a quiet week is no collapse,
-- and must be three standard errors deep, on the square-root scale where Poisson noise is constant.
-- Grain: level, key.
{% macro fell(sold, traffic, weeks, to, share_to) -%}
trends.sold_0 * {{ weeks }} <= {{ to | literal }} * {{ sold }}
and trends.sold_0 / trends.traffic_0 <= {{ share_to | literal }} * {{ sold }} / {{ traffic }}
and 2 * (sqrt({{ sold }} / {{ traffic }}) - sqrt((trends.sold_0 + 0.375) / trends.traffic_0))
>= 3 * sqrt(1 / {{ traffic }} + 1 / trends.traffic_0)
{%- endmacro %}
{% set sold_before = '(trends.sold_1 + trends.sold_2 + trends.sold_3)' %}
{% set traffic_before = 'nullif(coalesce(trends.traffic_1, 0) + coalesce(trends.traffic_2, 0) + coalesce(trends.traffic_3, 0), 0)' %}
select
    trends.level,
    trends.unit_key
from {{ ref('sales_trends') }} as trends
where
    {% for week in [1, 2, 3] %}
    (
        trends.quiet_rate * 15 <= trends.sold_{{ week }} / trends.traffic_{{ week }}
        and {{ fell('trends.sold_%d' % week, 'trends.traffic_%d' % week, 1, 1 / 2, 2 / 3) | indent(8) }}
    )
    or
    {% endfor %}
    (
        coalesce(trends.sold_0 / trends.traffic_0 * 2 <= trends.quiet_rate, true)
        and {{ sold_before }} >= 30
        and {{ fell(sold_before, traffic_before, 3, 1 / 6, 1 / 6) | indent(8) }}
    )
