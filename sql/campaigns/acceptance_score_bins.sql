-- The distributions of offered and accepted scores, in ten bins of equal width.
-- Grain: source, bin. Lawrence et al. (2001), Figure 9.
{% set bins = 10 %}
{{ config(keep=true) }}
with spans as (
    select
        scores.source,
        least(min(scores.score), 0) as lowest,
        greatest(max(scores.score) - least(min(scores.score), 0), 1e-9) / {{ bins }} as width,
        cast(count(*) as double) as offered,
        cast(count(case when scores.accepted then 1 end) as double) as accepted
    from {{ ref('compared_scores') }} as scores
    group by scores.source
),

binned as (
    select
        scores.source,
        scores.accepted,
        cast(least(floor((scores.score - spans.lowest) / spans.width), {{ bins - 1 }}) as integer) as bin
    from {{ ref('compared_scores') }} as scores
    inner join spans on scores.source = spans.source
)

select
    spans.source,
    bins.bin,
    spans.lowest + bins.bin * spans.width as score_from,
    spans.lowest + (bins.bin + 1) * spans.width as score_to,
    count(binned.bin) / spans.offered as offered_share,
    count(case when binned.accepted then 1 end) / nullif(spans.accepted, 0) as accepted_share
from spans
cross join (values {% for bin in range(bins) %}({{ bin }}){{ '' if loop.last else ', ' }}{% endfor %}) as bins (bin)
left join binned on spans.source = binned.source and bins.bin = binned.bin
group by spans.source, bins.bin, spans.lowest, spans.width, spans.offered, spans.accepted
