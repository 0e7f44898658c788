-- Products with two names at one level of the taxonomy. Sales lines show a product as it was then.
-- Grain: product, level.
{% set levels = ['class', 'subclass'] | select('in', attributes) | list %}
{{ config(applies=repeated and levels | length > 0, stops=has_catalogue, message="
    In {file}, product {product_id} has both {one!r} and {other!r} in the column {header!r}, one of
    {rows:,} such conflicts. " ~ (
    'Give each product one of them, or choose its row with input.products_query.' if has_catalogue else 'The latest stands.'
)) }}
{% for level in levels %}
select
    cells.product_id,
    {{ header[level] | literal }} as header,
    min(cells.{{ level }}) as one,
    max(cells.{{ level }}) as other
from {{ cells }} as cells
where cells.product_id is not null
group by cells.product_id
having min(cells.{{ level }}) <> max(cells.{{ level }})
{{ '' if loop.last else 'union all' }}
{% endfor %}
