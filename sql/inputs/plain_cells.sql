-- A source's standard columns, typed, with null for every blank. Text that is not written plainly
-- is kept beside its column, as a spelling that is still to be read.
-- Grain: line.
{% set spelt = parsed | reject('eq', 'time') | list %}
{{ config(view=as_view) }}
select
    {% for role in spelt %}
    case
        when typed.{{ role }} is null and typed.{{ role }}_text not in ('', 'NULL')
            then {{ spelling_of('typed.' ~ role ~ '_text', kinds[role]) }}
    end as {{ role }}_spelling,
    {% endfor %}
    {% for column in ['position'] * ordered + ['file'] * several_files + types | list %}
    typed.{{ column }}{{ '' if loop.last else ',' }}
    {% endfor %}
from (
    select
        {% if ordered %}
        {{ 'row_number() over ()' if dialect == 'duckdb' else '0' }} as position,
        {% endif %}
        {% if several_files %}
        cells.file,
        {% endif %}
        {% for role, type in types.items() %}
        {% set cell, kind = 'cells.' ~ role, kinds[role] %}
        {% if role in spelt %}
        {{ cell }} as {{ role }}_text,
        {{ plain_value(cell, kind) }}
        {% elif role in parsed %}
        -- This only orders the ratings of one day.
        coalesce(try_cast({{ cell }} as double), epoch(coalesce(
            try_cast({{ cell }} as timestamp),
            try_strptime(regexp_extract({{ cell }}, '(?i)\d\d?:\d\d(:\d\d)?( [ap]m)?'), ['%H:%M:%S', '%H:%M', '%I:%M:%S %p', '%I:%M %p'])
        )), 0)
        {% elif type == 'text' %}
        {# Names that look the same must be one class, however their accents and spaces are stored. #}
        {% set text = "nfc_normalize(replace(replace(%s, chr(0), ''), chr(160), ' '))" % cell if dialect == 'duckdb' else cell %}
        case
            when trim({{ text }})
            not in ({{ blanks | literal }})
                then trim({{ text }})
        end
        {% elif kind == 'date' %}
        cast({{ "timezone('UTC', " ~ cell ~ ')' if type == 'zoned' and dialect == 'duckdb' else cell }} as date)
        {% elif kind == 'number' and type in ('float', 'float32') %}
        nullif(cast({{ cell }} as double), cast('NaN' as double))
        {% elif kind == 'id' or (kind == 'number' and role != 'amount') %}
        cast({{ cell }} as {{ 'bigint' if kind == 'id' else 'double' }})
        {% else %}
        {{ cell }}
        {% endif %}
            as {{ role }}{{ '' if loop.last else ',' }}
        {% endfor %}
    from (
{{ source_cells() }}
) as cells
) as typed
