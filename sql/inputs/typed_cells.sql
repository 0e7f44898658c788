-- A source's standard columns, with each spelling replaced by its value.
-- Grain: line.
{{ config(view=not respelt) }}
select
    {% for role in ['position'] * ordered + ['file'] * several_files + types | list %}
    {% set plain = 'coalesce(cells.%s_spelling, cast(cells.%s as varchar))' % (role, role) if role in text_ids else 'cells.' ~ role %}
    {% if role in respelt %}
    case when spelt_{{ role }}.spelling is null then {{ plain }} else spelt_{{ role }}.value end
    {%- else %}
    {{ plain }}
    {%- endif %} as {{ role }}{{ '' if loop.last else ',' }}
    {% endfor %}
from {{ ref('plain_cells') }} as cells
{% for role in respelt %}
left join {{ ref('spelt_' ~ kinds[role] ~ 's', role=role) }} as spelt_{{ role }} on cells.{{ role }}_spelling = spelt_{{ role }}.spelling
{% endfor %}
