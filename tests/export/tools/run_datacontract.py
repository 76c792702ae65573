"""CONTRACT TABLE...: print the severity of each column that datacontract-cli flags, per table."""

import json
import sys
from importlib.resources import files
from pathlib import Path

import duckdb
import yaml
from datacontract.data_contract import DataContract

SCHEMA = str(files("datacontract") / "schemas" / "odcs-3.1.0.schema.json")


def flagged(contract, path):
    # On a file the tool checks no types, so it gets a database that holds the same table.
    database = str(Path(path).with_name("datacontract.duckdb"))
    with duckdb.connect(database) as connection:
        connection.execute(Path(path).with_suffix(".sql").read_text())
    server = {"server": "test", "type": "duckdb", "database": database}
    run = DataContract(data_contract_str=yaml.safe_dump(contract | {"servers": [server]})).test()
    failed = [check for check in run.checks if check.result != "passed"]
    assert run.checks and all(check.field for check in failed), failed
    return {check.field: "warn" if check.result == "warning" else "error" for check in failed}


if __name__ == "__main__":
    linted = DataContract(data_contract_file=sys.argv[1], schema_location=SCHEMA).lint()
    assert linted.result == "passed", linted.checks
    as_written = DataContract(data_contract_file=sys.argv[1]).test()
    failed = [
        (c.name, c.reason) for c in as_written.checks if c.result != "passed" and c.type != "field_type"
    ]
    assert not failed, failed
    print(json.dumps([flagged(yaml.safe_load(Path(sys.argv[1]).read_text()), path) for path in sys.argv[2:]]))
