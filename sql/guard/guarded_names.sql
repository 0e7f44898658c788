-- The names that look like sensitive goods or fees. The words are those of recsys/guard/words.toml
-- and `filters.words`. Each kind first strikes out its look-alikes, such as "wine vinegar".
-- A name `is_certain` if it marks a product even in a harmless subclass.
-- Grain: name.
{% set kinds = guard.kinds(settings.filters.words, sensitive=settings.filters.guard) %}
with tidied as (
    select
        names.name,
        {{ plain_name('names.name') | indent(8) }} as words
    from (select distinct given.name from {{ ref('product_names') }} as given) as names
),

struck_out as (
    select
        {% for kind in kinds %}
        {% if kind.harmless %}
        regexp_replace(
            tidied.words,
            {{ joined(kind.harmless) | indent(12) }},
            ' ', 'g'
        ) as words_{{ loop.index }},
        {% else %}
        tidied.words as words_{{ loop.index }},
        {% endif %}
        {% endfor %}
        tidied.name
    from tidied
),

screened as (
    select
        struck_out.name,
        {% for list in ['certain', 'likely'] %}
        case
            {% for kind in kinds %}
            {% if kind[list] %}
            when regexp_matches(
                struck_out.words_{{ loop.index }},
                {{ joined(kind[list]) | indent(16) }}
            ) then {{ kind.name | literal }}
            {% endif %}
            {% endfor %}
            when false then ''
        end as {{ list }}_kind{{ '' if loop.last else ',' }}
        {% endfor %}
    from struck_out
)

select
    screened.name,
    coalesce(screened.certain_kind, screened.likely_kind) as kind,
    screened.certain_kind is not null as is_certain
from screened
where coalesce(screened.certain_kind, screened.likely_kind) is not null
