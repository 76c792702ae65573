"""SCHEMA TABLE...: print the severity of each column that pandera flags, per table."""

import json
import re
import sys
import warnings

import pandas
import pandera.pandas as pandera


def read(path, schema):
    texts = {name: str for name, dtype in schema.dtypes.items() if "str" in str(dtype)}
    return pandas.read_csv(path, dtype=texts) if path.endswith(".csv") else pandas.read_parquet(path)


def flagged(schema, path):
    found = {}
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            schema.validate(read(path, schema), lazy=True)
        except pandera.errors.SchemaErrors as errors:
            found = dict.fromkeys(errors.failure_cases["column"], "error")
    texts = (str(w.message) for w in caught if w.category is pandera.errors.SchemaWarning)
    return {re.search(r"Column '(.*?)'", text)[1]: "warn" for text in texts} | found


if __name__ == "__main__":
    print(
        json.dumps([flagged(pandera.DataFrameSchema.from_yaml(sys.argv[1]), path) for path in sys.argv[2:]])
    )
