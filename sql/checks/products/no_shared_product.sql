-- A catalogue that has none of the products of the lines.
-- Grain: at most one row.
{{ config(applies=has_catalogue, message="
    No product id is in the catalogue: {sales_header[product_id]!r} in {sales} holds {sold!r}, and
    {header[product_id]!r} in {file} holds {listed!r}. Check the files, or name the right columns with
    columns.product_id.
") }}
select
    (select cast(sold.product_id as varchar) from {{ lines }} as sold where sold.product_id is not null limit 1) as sold,
    (select coalesce(cast(min(cells.product_id) as varchar), '') from {{ cells }} as cells) as listed
where not exists (
    select 1
    from {{ lines }} as sold
    where {{ product_id_of('sold') }} in (select {{ product_id_of('cells') }} from {{ cells }} as cells)
    limit 1
)
