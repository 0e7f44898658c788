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
        {% set texts = found.values() | selectattr('type', 'eq', 'text') | list %}
        {% if texts %}
        {% set first = 'source.' ~ texts[0].name | identifier %}
        when {{ first }} = {{ texts[0].header | literal }}
            then source.{{ texts[-1].name | identifier }} is distinct from {{ texts[-1].header | literal }}
        when ascii({{ first }}) > 32 then true
        {% endif %}
        {% for column in part.columns %}
        when trim(cast(source.{{ column.name | identifier }} as varchar)) != '' then true
        {% endfor %}
        else false
    end
{% endif %}
{{ '' if loop.last else 'union all' }}
{% endfor %}
