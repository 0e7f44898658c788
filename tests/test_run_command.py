import pandas as pd


def test_a_run_writes_every_customers_list(cli, shop_files):
    sales, products = shop_files
    printed = cli("run", "--transactions", sales, "--products", products, "--out", "lists.csv")
    assert "6,000 read" in printed.out
    assert set(pd.read_csv("lists.csv").customer_id) == set(pd.read_csv(sales).customer_id)
