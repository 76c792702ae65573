"""with_great_expectations.py FILE, on pandas."""

import sys

import great_expectations as gx
import pandas as pd
from great_expectations import expectations as expect
from promises import COLUMNS, report

TYPES = {"integer": ["int64", "Int64", "float64"], "float": ["float64"]}


def expectations(column, promises):
    if promises["type"] in TYPES:
        yield expect.ExpectColumnValuesToBeInTypeList(column=column, type_list=TYPES[promises["type"]])
    if "not_null" in promises:
        yield expect.ExpectColumnValuesToNotBeNull(column=column)
    if "min" in promises:
        bounds = {"min_value": promises["min"], "max_value": promises.get("max")}
        yield expect.ExpectColumnValuesToBeBetween(column=column, **bounds)
    if "values" in promises:
        yield expect.ExpectColumnValuesToBeInSet(column=column, value_set=promises["values"])


path = sys.argv[1]
frame = pd.read_csv(path, engine="pyarrow") if path.endswith(".csv") else pd.read_parquet(path)
context = gx.get_context(mode="ephemeral")
asset = context.data_sources.add_pandas("files").add_dataframe_asset("table")
batch = asset.add_batch_definition_whole_dataframe("all").get_batch({"dataframe": frame})
suite = gx.ExpectationSuite("table", [one for item in COLUMNS.items() for one in expectations(*item)])
results = batch.validate(suite, result_format="BOOLEAN_ONLY").results
report(result.expectation_config.kwargs["column"] for result in results if not result.success)
