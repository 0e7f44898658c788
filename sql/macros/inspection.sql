{# Half the Poisson deviance: how surprising it is to see `observed` where chance gives `expected`. #}
{% macro excess_deviance(observed, expected) -%}
{{ observed }} * (ln({{ observed }} / {{ expected }}) - 1) + {{ expected }}
{%- endmacro %}
