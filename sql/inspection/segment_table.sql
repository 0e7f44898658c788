-- Each segment with the classes that most distinguish it: those where it spends furthest above what
-- its total spending would suggest, scaled as in a chi-square so that small classes can lead.
-- A segment that nothing distinguishes has one row, with no class.
-- Grain: segment, class. Lawrence et al. (2001), Table II and Figure 5.
with distinguishing as (
    select
        shares.segment,
        classes.class_label,
        shares.share,
        shares.share / shares.spend_fraction as wallet_index,
        cast(row_number() over (
            partition by shares.segment
            order by (shares.share - shares.spend_fraction) * sqrt(shares.class_spend) desc, shares.class_key asc
        ) as integer) as rank
    from {{ ref('segment_shares') }} as shares
    inner join {{ ref('classes') }} as classes on shares.class_key = classes.class_key
    where shares.share > shares.spend_fraction and {{ may_name('class', 'shares.class_key') }}
)

select
    sizes.segment,
    sizes.customers,
    sizes.fraction,
    distinguishing.rank,
    distinguishing.class_label as class,
    distinguishing.share,
    distinguishing.share / sizes.fraction as enrichment,
    distinguishing.wallet_index,
    {% if settings.segments.method == 'none' %}
    cast(null as double) as condorcet,
    cast(null as double) as dunn
    {% else %}
    quality.condorcet,
    quality.dunn
    {% endif %}
from {{ ref('segment_sizes') }} as sizes
{% if settings.segments.method != 'none' %}
cross join {{ ref('segment_quality') }} as quality
{% endif %}
left join distinguishing on sizes.segment = distinguishing.segment and distinguishing.rank <= {{ top }}
