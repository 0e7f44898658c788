"""Writes one JSON record a customer, holding their recommendations and their usuals."""

from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa

from recsys.engines.base import whole_customers
from recsys.numeric.arrays import column, starts_run
from recsys.pipeline import Pipeline
from recsys.quoting import literal

LISTS = ("recommendations", "usuals")
ITEM = ["rank", "product_id", "score", "name", "class", "subclass", "source", "reason"]


def write_records(pipeline: Pipeline, draft: Path) -> None:
    # The nesting is done in Arrow, because no one query does it on every engine.
    select = f"select * from {pipeline.table('delivery')} as items order by customer_key, rank"
    rows = pipeline.engine.read(select)
    schema = _records(rows.schema.empty_table()).schema
    batches = (part for batch in whole_customers(rows) for part in _records(batch).to_batches())
    with duckdb.connect(config={"threads": 1}) as connection:
        connection.register("records", pa.RecordBatchReader.from_batches(schema, batches))
        options = "format json, use_tmp_file false"
        connection.execute(f"copy records to {literal(str(draft))} ({options})")


def _records(rows: pa.Table) -> pa.Table:
    starts = starts_run(column(rows, "customer_key"))
    customers = np.cumsum(starts) - 1
    records = rows.select(["customer_id", "campaign", "as_of"]).filter(pa.array(starts))
    for name in LISTS:
        chosen = column(rows, "list_number") == LISTS.index(name) + 1
        items = rows.select(ITEM).filter(pa.array(chosen))
        fields = [values.combine_chunks() for values in items.columns]
        offsets = customers[chosen].searchsorted(np.arange(len(records) + 1)).astype(np.int32)
        nested = pa.ListArray.from_arrays(offsets, pa.StructArray.from_arrays(fields, ITEM))
        records = records.append_column(name, nested)
    return records
