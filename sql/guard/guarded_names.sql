-- The names that look like sensitive goods or fees. The words are those of recsys/guard/words.toml
-- and `filters.words`. Each kind first strikes out its look-alikes, such as "wine vinegar".
-- Grain: name, `described`.
{% set kinds = guard.kinds(settings.filters.words, sensitive=settings.filters.guard) %}
with tidied as (
    select
        names.name,
        names.described,
        {{ plain_name('names.name') | indent(8) }} as words
    from (select distinct given.name, given.described from {{ ref('product_names') }} as given) as names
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
        tidied.name,
        tidied.described
    from tidied
)

select
    screened.name,
    screened.described,
    screened.kind
from (
    select
        struck_out.name,
        struck_out.described,
        case
            {% for kind in kinds %}
            {% set words = 'struck_out.words_' ~ loop.index %}
            {% for pattern, condition in [(kind.certain, ''), (kind.likely, 'not struck_out.described and ')] if pattern %}
            when {{ condition }}regexp_matches(
                {{ words }},
                {{ joined(pattern) | indent(16) }}
            ) then {{ kind.name | literal }}
            {% endfor %}
            {% endfor %}
        end as kind
    from struck_out
) as screened
where screened.kind is not null
