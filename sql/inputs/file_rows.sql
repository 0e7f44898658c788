-- The rows of a file that a query names. Blanks are null, and the columns in `types` are numbers.
-- Grain: row of the file.
{% for part in parts %}
select
    {% for column in part.columns %}
    {% set cell = 'source.' ~ column.name | identifier %}
    {% if column.name in types %}
    try_cast({{ cell }} as {{ types[column.name] }})
    {%- else %}
    {{ "nullif(%s, '')" % cell if part.grid and column.type == 'text' else cell }}
    {%- endif %} as {{ column.name | identifier }}{{ '' if loop.last else ',' }}
    {% endfor %}
from {{ part.scan }} as source
{{ '' if loop.last else 'union all by name' }}
{% endfor %}
