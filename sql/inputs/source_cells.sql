-- The columns that recsys reads from each file, sheet or table of a source, by their standard
-- names. Empty rows and repeats of the header are not lines.
-- Grain: line.
{% for part, found in parts %}
select
    {% for role, type in types.items() %}
    {% set cell = 'source.' ~ found[role].name | identifier %}
    {{ 'cast(' ~ cell ~ ' as varchar)' if type == 'text' else cell }} as {{ role }}{{ '' if loop.last else ',' }}
    {% endfor %}
from {{ part.scan }} as source
{% if part.grid %}
where
    case
        {% for column in found.values() if column.type == 'text' %}
        {% if loop.first %}
        when source.{{ column.name | identifier }} = {{ column.header | literal }} then false
        when ascii(source.{{ column.name | identifier }}) > 32 then true
        {% endif %}
        {% endfor %}
        {% for column in part.columns %}
        when trim(cast(source.{{ column.name | identifier }} as varchar)) != '' then true
        {% endfor %}
        else false
    end
{% endif %}
{{ '' if loop.last else 'union all' }}
{% endfor %}
