import pyarrow as pa
from hypothesis import given, settings
from hypothesis import strategies as st

from recsys.engines.base import whole_customers
from recsys.numeric.caps import admit
from recsys.settings.lists import ListSettings

ROWS = st.lists(st.tuples(st.integers(1, 3), st.integers(0, 26)), max_size=60)
CAPS = st.builds(
    ListSettings, top=st.integers(1, 9), per_subclass=st.integers(1, 3), per_class=st.integers(1, 4)
)


@settings(max_examples=200)
@given(ROWS, CAPS)
def test_caps_equal_one_greedy_pass(rows, caps):
    rows.sort(key=lambda row: row[0])
    expected = []
    for index, (customer, product) in enumerate(rows):
        mine = [rows[taken][1] for taken, _ in expected if rows[taken][0] == customer]
        if (
            product not in mine
            and len(mine) < caps.top
            and sum(other // 3 == product // 3 for other in mine) < caps.per_subclass
            and sum(other // 9 == product // 9 for other in mine) < caps.per_class
        ):
            expected.append((index, len(mine) + 1))
    columns = {
        "customer_key": [customer for customer, _ in rows],
        **{
            name: [product // size for _, product in rows]
            for name, size in [("product_key", 1), ("subclass_key", 3), ("class_key", 9)]
        },
    }
    table = pa.table({name: pa.array(values, pa.int32()) for name, values in columns.items()})
    assert list(zip(*admit(table, caps), strict=True)) == expected


@settings(max_examples=100)
@given(st.lists(st.integers(0, 5), min_size=1), st.integers(1, 7))
def test_batches_never_split_a_customer(keys, size):
    stream = pa.table({"customer_key": sorted(keys)}).to_batches(size)
    batches = [batch["customer_key"].to_pylist() for batch in whole_customers(stream)]
    assert [key for batch in batches for key in batch] == sorted(keys)
    assert sum(len(set(batch)) for batch in batches) == len(set(keys))
