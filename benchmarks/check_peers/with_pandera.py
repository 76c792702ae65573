"""with_pandera.py FILE WAY: `eager` reads the file first; `lazy` lets each check scan what it needs."""

import os
import sys

os.environ["PANDERA_VALIDATION_DEPTH"] = "SCHEMA_AND_DATA"  # A lazy frame's values go unchecked otherwise.

import pandera.polars as pa
import polars as pl
from promises import COLUMNS, report

TYPES = {"integer": pl.Int64, "float": pl.Float64, "date": pl.Date, "string": pl.String}
CHECKS = {"min": pa.Check.ge, "max": pa.Check.le, "values": pa.Check.isin}

path, way = sys.argv[1:]
types = {name: TYPES[promises["type"]] for name, promises in COLUMNS.items()}
schema = pa.DataFrameSchema(
    {
        name: pa.Column(
            types[name],
            [make(promises[rule]) for rule, make in CHECKS.items() if rule in promises],
            nullable="not_null" not in promises,
        )
        for name, promises in COLUMNS.items()
    }
)
frame = pl.scan_csv(path, schema=types) if path.endswith(".csv") else pl.scan_parquet(path)
try:
    schema.validate(frame.collect() if way == "eager" else frame, lazy=True)
    report([])
except pa.errors.SchemaErrors as errors:
    report(errors.failure_cases["column"])
