"""Time and peak memory of every command and macro family, on a tiny project, a real one and a large one.

python -m benchmarks.commands [--project PATH] [--models 2000]

A real project must be built on DuckDB. It is copied.
"""

import argparse
import shutil
import tempfile
from functools import partial
from json import loads
from pathlib import Path

from dbt_project import DbtProject

from benchmarks.harness import BIN, header, row, run
from benchmarks.projects import VOCABULARY, column_names, compile_seconds, last_results, table_sql
from benchmarks.verbs import RECIPE

TABLE = "ref('bench_table')"
FAMILIES = {
    "a plain `select`": "select *",
    "selectors": f"select {{{{ vocab.where('date', {TABLE})[0] }}}},"
    f" {{{{ vocab.contains('n_', {TABLE})[0] }}}}",
    "`across` and `if_any`": f"{{% set c = vocab.with_term('n', {TABLE}) %}}"
    "select {{ vocab.across(c, 'sum({{var}}) as {{var}}_all') }}, {{ vocab.if_any(c, 'max({{var}}) > 0') }}",
}
VERBS = {
    "`conform`": f"vocab.conform({TABLE})",
    "`summarize`": f"vocab.summarize({TABLE}, by='cat_trip_0')",
    "`apply`": f"vocab.apply({TABLE}, 'features')",
    "`join_mapping`": f"vocab.join_mapping({TABLE}, 'cat_trip_0', ref('bench_seed'))",
}
COPIES = 10


def generated(root, count):
    """Chains of ten models of 40 columns, each column made from its parent's."""
    names = ["id_trip_999999", *column_names()[1:]]
    cells = ",\n".join(f"{name} + 1 as {name}" if name.startswith("amt") else name for name in names)
    child = f"with parent as (select * from {{{{ ref('m%d') }}}})\nselect {cells} from parent"
    models = {
        f"models/m{i}.sql": child % (i - 1) if i % 10 else table_sql("duckdb", 1000) for i in range(count)
    }
    DbtProject(root, models, models={"+materialized": "table"})
    run([BIN / "dbt", "run"], root, codes=(0,))


def commands(root):
    def timed(program, *arguments):
        return run([BIN / program, *arguments], root)

    vocab, dbt = partial(timed, "vocab"), partial(timed, "dbt")
    yield "`dbt parse`, cold, before vocab", dbt("parse", "--no-partial-parse")
    dbt("docs", "generate")
    shutil.copytree(root / "target", root / "state")
    catalog = loads((root / "target/catalog.json").read_text())["nodes"]
    node = next(entry for key, entry in sorted(catalog.items()) if key.startswith("model."))
    column = next(iter(node["columns"]))
    yield "`--help`", vocab("--help")
    yield "`init`", vocab("init")
    shutil.copy(root / "vocab.yml", root / "old.yml")
    yield "`audit`", vocab("audit")
    yield "`explain`", vocab("explain", column)
    yield "`lint`", vocab("lint")
    yield "`impact`, cold", vocab("impact", f"{node['unique_id'].split('.')[2]}.{column}")
    yield "`impact --state`", vocab("impact", "--state", "state")
    yield "`lint --meaning`", vocab("lint", "--meaning")
    yield "`diff`", vocab("diff", "old.yml", "vocab.yml")
    yield "`export dbt`", vocab("export", "dbt")
    yield "`docs --check`", vocab("docs", "--check")
    yield "`check`, the warehouse's file", vocab("check", next(root.glob("*.duckdb")))
    vocab("lint", "--update-baseline")
    yield "`generate`", vocab("generate")
    (root / "dbt_packages").mkdir(exist_ok=True)
    (root / "dbt_packages/vocab").symlink_to(root / "local_packages/vocab")  # As `dbt deps` does.
    yield "`dbt parse`, cold, with vocab", dbt("parse", "--no-partial-parse")
    yield "`generate --check`", vocab("generate", "--check")
    yield "`dbt build`, less vocab's tests", dbt("build", "--exclude", "path:tests/vocab")
    yield "`dbt build`", dbt("build")
    yield "`record`", vocab("record")
    yield "`report`", vocab("report")


def macro_families(root):
    """Compile time per model, in ms, on a table of 40 columns that is added to the project."""
    bodies = {name: f"{sql} from {{{{ {TABLE} }}}}" for name, sql in FAMILIES.items()}
    bodies |= {name: f"{{{{ {call} }}}}" for name, call in VERBS.items()}
    files = {f"bench_{i}_{copy}": sql for i, sql in enumerate(bodies.values()) for copy in range(COPIES)}
    files |= {"bench_table": table_sql("duckdb", 10), "bench_seed": "select 'red' as cat_trip_0, 1 as n_x"}
    (root / "models").mkdir(exist_ok=True)
    for name, sql in files.items():
        (root / "models" / f"{name}.sql").write_text(sql)
    terms = VOCABULARY.replace(
        "sum: n, avg", "avg"
    )  # The sums of n_trip_0 and ind_trip_0 would share a name.
    (root / "vocab.yml").write_text(f"{terms}{RECIPE}applies_to: [bench_table]\n")
    run([BIN / "vocab", "generate"], root, codes=(0,))
    run([BIN / "dbt", "run", "-s", "bench_table", "bench_seed"], root, codes=(0,))
    run([BIN / "dbt", "compile", "--threads", "1", "--quiet", "-s", "bench_*"], root, codes=(0,))
    spent = {result.unique_id.split(".")[2]: compile_seconds(result) * 1000 for result in last_results(root)}
    return {
        name: sorted(spent[f"bench_{i}_{c}"] for c in range(COPIES))[COPIES // 2]
        for i, name in enumerate(bodies)
    }


def main(folder, options):
    makers = {"3 models": partial(generated, count=3)}
    if options.project:
        makers[options.project.name] = partial(shutil.copytree, options.project, symlinks=True)
    makers[f"{options.models:,} models"] = partial(generated, count=options.models)
    timings, families = [], []
    for index, make in enumerate(makers.values()):
        make(folder / str(index))
        timings.append(dict(commands(folder / str(index))))
        families.append(macro_families(folder / str(index)))
    header("seconds, peak MB", *makers)
    for name in timings[0]:
        row(name, *(f"{each[name].seconds:.2f}, {each[name].megabytes:.0f}" for each in timings))
    header("ms to compile a model", *makers)
    for name in families[0]:
        row(name, *(f"{each[name]:.1f}" for each in families))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--project", type=Path)
    parser.add_argument("--models", type=int, default=2000)
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary), parser.parse_args())
