-- How well each reading fits each column of text: the cells that it cannot read, one of them, and
-- for dates the days from the first to the last. Only DuckDB runs this.
-- Grain: one row.
select
{% for role, own in readings.items() %}
{% for reading in own %}
    {% set name = role ~ '_' ~ reading %}
    count(parsed.{{ role }}) - count(parsed.{{ name }}) as {{ name }}_misses,
    min(case when parsed.{{ name }} is null then parsed.{{ role }} end) as {{ name }}_example,
    {% if kinds[role] == 'date' %}
    max(parsed.{{ name }}) - min(parsed.{{ name }}) as {{ name }}_spread,
    {% endif %}
{% endfor %}
{% endfor %}
    count(*) as surveyed
from (
{{ parsed }}
) as parsed
