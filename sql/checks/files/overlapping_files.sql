-- Two files that hold the same sales: on some days, nearly all the lines of one are in the other too.
-- Two stores' files share their days, and not their lines. Of many lines, a sample of customers is compared.
-- Grain: two files.
{% set line = ['customer_id', 'product_id', 'date', 'basket_id', 'store_id', 'amount'] | select('in', types) | list %}
{# An order's status moves on between exports, but a view is never a purchase. #}
{% set line = line + ['status_1'] if 'stat' not in header.get('status_1', 'status') | lower else line %}
{{ config(message="
    {one} and {other} hold some of the same sales, which would count twice.
    Remove one of them, or export periods that do not overlap.
") }}
with sampled as (
    select distinct
        cells.file,
        {{ 'cells.date' if 'date' in types else 0 }} as day,
        hash({% for role in line %}cells.{{ role }}{{ '' if loop.last else ', ' }}{% endfor %}) as line
    from {{ cells }} as cells
    where
        cells.customer_id is not null
        and hash(cells.customer_id) % (select cast(1 + count(*) // 300000 as ubigint) from {{ cells }} as counted) = 0
),

days as (
    select
        sampled.file,
        sampled.day,
        count(*) as lines,
        sum(count(*)) over (partition by sampled.file) as file_lines
    from sampled
    group by sampled.file, sampled.day
),

shared as (
    select
        one.file as one,
        other.file as other,
        one.day,
        count(*) as lines
    from sampled as one
    inner join sampled as other on one.line = other.line and one.file < other.file
    group by one.file, other.file, one.day
),

-- Only files that share some line are compared day by day.
suspects as (
    select distinct shared.one, shared.other from shared
)

select
    list_extract([{{ labels | map('literal') | join(',\n') | indent(8) }}], suspects.one + 1) as one,
    list_extract([{{ labels | map('literal') | join(',\n') | indent(8) }}], suspects.other + 1) as other
from suspects
inner join days as one on suspects.one = one.file
inner join days as other on suspects.other = other.file and one.day = other.day
left join shared on suspects.one = shared.one and suspects.other = shared.other and one.day = shared.day
group by suspects.one, suspects.other
having
    sum(shared.lines) >= {{ 0.5 if 'date' in types else 0.9 }} * sum(least(one.lines, other.lines))
    and sum(shared.lines) >= least(3, min(one.file_lines), min(other.file_lines))
