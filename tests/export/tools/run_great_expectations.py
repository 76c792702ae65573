"""SUITE TABLE...: print the severity of each column that Great Expectations flags, per table.

A table is a Parquet file, or SQL that makes it in the Postgres at $WAREHOUSE.
"""

import json
import os
import sys
from pathlib import Path

import great_expectations as gx
import pandas
import sqlalchemy


def batch(path):
    sources = gx.get_context(mode="ephemeral").data_sources
    if path.endswith(".parquet"):
        return sources.pandas_default.read_dataframe(pandas.read_parquet(path))
    with sqlalchemy.create_engine(os.environ["WAREHOUSE"]).begin() as connection:
        connection.exec_driver_sql(Path(path).read_text())
    asset = sources.add_postgres("test", connection_string=os.environ["WAREHOUSE"]).add_table_asset(
        "t", "trips"
    )
    return asset.add_batch_definition_whole_table("all").get_batch()


def flagged(suite, path):
    results = batch(path).validate(gx.ExpectationSuite(**suite)).results
    assert len(results) == len(suite["expectations"])
    failed = [result.expectation_config for result in results if not result.success]
    return {f.kwargs["column"]: "warn" if f.severity == "warning" else "error" for f in failed}


if __name__ == "__main__":
    print(json.dumps([flagged(json.loads(Path(sys.argv[1]).read_text()), path) for path in sys.argv[2:]]))
