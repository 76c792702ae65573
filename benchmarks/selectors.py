"""Compile time of selectors and `across` on 500 columns, beside dbtplyr.

python -m benchmarks.selectors --dbtplyr FOLDER [--columns 500] [--models 100]
"""

import argparse
import re
import shutil
import tempfile
from functools import partial
from pathlib import Path

from engines import ENGINES

from benchmarks.harness import header, row, side_by_side
from benchmarks.projects import Contender, compile_seconds, table_sql

BODY = """select
{{ P.across(P.starts_with('n_', COLS), 'sum({{var}}) as {{var}}_tot') }},
{{ P.across(P.ends_with('1', COLS), 'max({{var}}) as {{var}}_max') }},
{{ P.across(P.contains('_trip_', COLS), 'count({{var}}) as {{var}}_n') }},
{{ P.across(P.matches('^(amt|prop)_', COLS), 'avg({{var}}) as {{var}}_avg') }},
{{ P.across(P.not_contains('t_', COLS), 'min({{var}}) as {{var}}_min') }}
from {{ ref('wide') }}"""
STYLES = {
    "names read once": "{% set cols = P.get_column_names(ref('wide')) %}" + BODY.replace("COLS", "cols"),
    "a relation in each call": BODY.replace("COLS", "ref('wide')"),
}


def compile_time(contender):
    timing = contender.dbt("compile", "--threads", "1", "--quiet", "--exclude", "wide")
    results = contender.results()
    sql = re.sub(r'[\s"]', "", results[0].compiled_code)
    return timing._replace(seconds=sum(map(compile_seconds, results)), output=sql)


def main(folder, options):
    header("selectors on", "vocab, ms per model", "dbtplyr, ms per model", "dbtplyr / vocab")
    with ENGINES["duckdb"]() as setup:
        for style, sql in STYLES.items():
            measures = {}
            for package in ("vocab", "dbtplyr"):
                models = {f"m{i}": sql.replace("P.", f"{package}.") for i in range(options.models)}
                contender = Contender(
                    folder / package,
                    setup,
                    models | {"wide": table_sql("duckdb", 1, options.columns + 7)},
                    {},
                )
                if package == "vocab":
                    contender.project.install_package()
                    contender.dbt("run", "-s", "wide")
                else:
                    shutil.copytree(
                        options.dbtplyr,
                        folder / "dbtplyr/dbt_packages/dbtplyr",
                        dirs_exist_ok=True,
                        ignore=shutil.ignore_patterns(".git"),
                    )
                measures[package] = partial(compile_time, contender)
            ours, theirs = side_by_side(measures).values()
            assert ours.output == theirs.output, "the two packages wrote other SQL"
            row(
                style,
                *(timing.seconds * 1000 / options.models for timing in (ours, theirs)),
                theirs.seconds / ours.seconds,
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dbtplyr", type=Path, required=True, help="a checkout of dbtplyr")
    parser.add_argument("--columns", type=int, default=500)
    parser.add_argument("--models", type=int, default=100)
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary), parser.parse_args())
