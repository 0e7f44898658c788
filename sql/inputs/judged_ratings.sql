-- Every rating that was read, with the `cause` for leaving it out, if there is one. Of a pair's
-- ratings the latest stands: by its time, and then by its place in the file.
-- Grain: rating given.
{{ config(view=is_clean) }}
select
    cells.customer_id,
    cells.product_id,
    cells.rating,
    {% if is_clean %}
    cast(null as varchar) as cause
    {% else %}
    case
        when cells.customer_id is null then 'no customer id'
        when cells.product_id is null then 'no product id'
        when cells.rating is null then 'no rating'
        when row_number() over (
            partition by cells.customer_id, cells.product_id
            order by
                case when cells.rating is null then 1 else 0 end asc,
                {% if has_dates %}
                cells.date desc nulls last,
                cells.time desc nulls last,
                {% endif %}
                cells.position desc,
                cells.rating desc
        ) > 1 then 'rated again later'
    end as cause
    {% endif %}
from {{ cells }} as cells
