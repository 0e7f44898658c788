-- A column that is needed and is blank on every line, or a file with no lines.
-- Grain: column.
{% set money = ['amount', 'unit_price'] | select('in', header) | list %}
{% set optional = {'date': 'do without dates'} if 'date' in header else {} %}
{{ config(message='{file} {problem}.') }}
select 0 as position, 'has a header but no rows' as problem
where not exists (select 1 from {{ cells }} as cells)
{% for role, otherwise in dict(customer_id='', product_id='', **dict(optional, **dict.fromkeys(money[:1], 'count each line as 1'))).items() %}
union all
select
    {{ loop.index }} as position,
    {{ ('has a column %r that is empty in every row. Name another with columns.%s' % (header[role], role)) | literal }}
    {% if otherwise %}
    || ', or set it to "" to {{ otherwise }}'
    {% endif %}
        as problem
where not exists (
    select 1 from {{ ref('input_lines') if role == 'product_id' else cells }} as cells where cells.{{ role }} is not null
)
{% endfor %}
