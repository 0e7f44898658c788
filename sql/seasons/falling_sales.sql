-- The products, subclasses and classes whose lines fell in the last week, in one of three ways:
--   a season is over: sales rose from next to nothing to a peak in one of the three weeks before,
--     and are down to half of it;
--   a holiday is over: a whole group rose less steeply, and is down to a fifth of its peak;
--   sales have stopped: they are down to a sixth of those three weeks' mean, and to half of their
--     quietest rate, which a product coming off a promotion is not.
-- Each fall must show in lines and in the share of the traffic, so that a quiet week is no collapse,
-- and must be some standard errors deep, on the square-root scale where Poisson noise is constant.
-- Grain: level, key.
{% macro fell(sold, traffic, to, errors, weeks=1) -%}
trends.sold_0 * {{ weeks }} <= {{ to | literal }} * {{ sold }}
and trends.sold_0 / trends.traffic_0
<= {{ (to * 4 / 3) | literal }} * {{ sold }}
/ {{ traffic }}
and 2 * (sqrt({{ sold }} / {{ traffic }})
- sqrt((trends.sold_0 + 0.375) / trends.traffic_0))
>= {{ errors }} * sqrt(1 / {{ traffic }} + 1 / trends.traffic_0)
{%- endmacro %}
{% set is_group = 'trends.products >= 3' %}
{% set sold_before = '(trends.sold_1 + trends.sold_2 + trends.sold_3)' %}
{% set traffic_before = 'nullif(coalesce(trends.traffic_1, 0) + coalesce(trends.traffic_2, 0) + coalesce(trends.traffic_3, 0), 0)' %}
select
    trends.level,
    trends.unit_key
from {{ ref('sales_trends') }} as trends
where
    {% for week in [1, 2, 3] %}
    {% set sold, traffic = 'trends.sold_%d' % week, 'trends.traffic_%d' % week %}
    (
        trends.quiet_rate * 15 <= {{ sold }} / {{ traffic }}
        and {{ fell(sold, traffic, 1 / 2, 'case when %s then 2.5 else 3 end' % is_group) | indent(8) }}
    )
    or (
        {{ is_group }}
        and trends.quiet_rate * 6 <= {{ sold }} / {{ traffic }}
        and {{ fell(sold, traffic, 1 / 5, 3) | indent(8) }}
    )
    or
    {% endfor %}
    (
        coalesce(trends.sold_0 / trends.traffic_0 * 2 <= trends.quiet_rate, true)
        and {{ sold_before }} >= 30
        and {{ fell(sold_before, traffic_before, 1 / 6, 3, weeks=3) | indent(8) }}
    )
