{# The work of correlating `members` customers who share `meetings` ratings, in joined rows.
   Each pair of them that meets is also a group to hold, which costs about as much as 20 rows. #}
{% macro correlation_work(meetings, members) -%}
({{ meetings }} + 20 * least({{ meetings }}, cast({{ members }} as double) * ({{ members }} - 1) / 2))
{%- endmacro %}

{# A value from 0 to 1 as a rating on the users' own scale. #}
{% macro on_scale(value) -%}
{{ rounded((lowest | literal) ~ ' + ' ~ ((highest - lowest) | literal) ~ ' * (' ~ value ~ ')') }}
{%- endmacro %}
