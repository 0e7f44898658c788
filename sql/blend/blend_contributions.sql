-- How the score of `product_key` for `customer_key` comes about. The factors multiply to the score.
-- A contribution is what a factor adds to the product of those before it, so they add up to it.
-- Grain: signal.
with terms as (
    {% for name, _, _ in blend_model %}
    select weights.position, weights.signal, weights.meaning, weights.weight, terms.{{ name }} as term
    from {{ ref('explained_terms') }} as terms
    inner join {{ ref('blend_weights') }} as weights on weights.signal = '{{ name }}'
    union all
    {% endfor %}
    select 100, 'variety', 'The lean away from best-sellers', {{ variety_share() }}, terms.variety
    from {{ ref('explained_terms') }} as terms
    union all
    {% if settings.blend.discovery %}
    select 101, 'affinity', 'The lean toward affinity', {{ settings.blend.discovery | literal }}, terms.affinity
    from {{ ref('explained_terms') }} as terms
    union all
    {% endif %}
    select 200, 'rho', 'Its margin and the emphasis on its class', 1, ln(terms.rho)
    from {{ ref('explained_terms') }} as terms
    where terms.rho <> 1
)

select
    terms.position,
    terms.signal,
    terms.meaning,
    terms.term / nullif(terms.weight, 0) as value,
    terms.weight,
    exp(terms.term) as factor,
    exp(sum(terms.term) over (order by terms.position))
    - coalesce(exp(sum(terms.term) over (order by terms.position rows between unbounded preceding and 1 preceding)), 0)
        as contribution,
    exists (
        select 1
        from {{ ref('blend_candidates') }} as candidates
        inner join {{ ref('blend_customers') }} as customers
            on candidates.range_key = customers.range_key and candidates.taste_group = customers.taste_group
        where candidates.product_key = {{ product_key | literal }}
    ) as is_candidate
from terms
