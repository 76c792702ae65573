"""`vocab lint` beside dbt-bouncer: the same rules on the same artifacts, with the same findings."""

import argparse
import ast
import compileall
import json
import re
import sysconfig
import tempfile
from collections import Counter
from pathlib import Path

import yaml
from environments import environment

import dbt_vocab
from benchmarks.harness import BIN, header, row, run, side_by_side

# Each family as DuckDB spells it, and a value of it.
TYPES = {
    "boolean": ("BOOLEAN$", "true"),
    "timestamp": ("TIMESTAMP", "timestamp '2024-01-01'"),
    "date": ("DATE$", "date '2024-01-01'"),
    "integer": ("U?(TINY|SMALL|BIG|HUGE)?INT", "1"),
    "number": ("U?(TINY|SMALL|BIG|HUGE)?INT|DECIMAL|DOUBLE|FLOAT", "1.5"),
    "string": ("VARCHAR$", "'x'"),
}
FLAGS = ("is", "has")
SUFFIXES = {
    **dict.fromkeys(("at", "timestamp"), "timestamp"),
    **dict.fromkeys(("count", "id"), "integer"),
    **dict.fromkeys(("amount", "price", "rate"), "number"),
    **dict.fromkeys(("name", "code", "status"), "string"),
    "date": "date",
}
PLANTED = {"is_planted": "1", "planted_at": "'x'", "planted": "true", '"planted column"': "1"}


def vocabulary(package):
    return {
        "applies_to": [f"package:{package}"],
        "names": ["{flag}_{word+}", "{word+}_{suffix}", "{word+}"],
        "levels": {
            "flag": {flag: {"type": "boolean"} for flag in FLAGS},
            "suffix": {suffix: {"type": family} for suffix, family in SUFFIXES.items()},
        },
        "conventions": {"type_name": {"boolean": list(FLAGS)}},
    }


def bouncer_config(package, target):
    def check(name, pattern, family=None):
        types = {"type_pattern": TYPES[family][0]} if family else {}
        return {"name": f"check_column_{name}", "column_name_pattern": f"(?i){pattern}", **types}

    flagged, typed = f"({'|'.join(FLAGS)})_", "name_complies_to_column_type"
    checks = [
        check("names", "[a-z0-9]+(_[a-z0-9]+)*"),
        check("type_complies_to_column_name", flagged, "boolean"),
        *(check(typed, f"{flag}_", "boolean") for flag in FLAGS),
        *(check(typed, f"(?!{flagged}).+_{suffix}$", family) for suffix, family in SUFFIXES.items()),
    ]
    return {"dbt_artifacts_dir": str(target), "package_name": package, "catalog_checks": checks}


def build_project(root, models):
    """Views of 40 columns, with faults planted in every tenth."""
    values = [f"true as is_c{n}" for n in range(7)]
    values += [
        f"{TYPES[family][1]} as c{n}_{suffix}" for n in range(3) for suffix, family in SUFFIXES.items()
    ]
    planted = [f"{value} as {name}" for name, value in PLANTED.items()]
    (root / "models").mkdir(parents=True)
    for number in range(models):
        columns = values + planted * (number % 10 == 0)
        (root / "models" / f"m{number}.sql").write_text("select\n  " + ",\n  ".join(columns))
    output = {"type": "duckdb", "path": "bench.duckdb", "threads": 2}
    (root / "dbt_project.yml").write_text("name: bench\nprofile: bench\n")
    (root / "profiles.yml").write_text(yaml.safe_dump({"bench": {"target": "a", "outputs": {"a": output}}}))
    run([BIN / "dbt", "run"], root, codes=[0])
    run([BIN / "dbt", "docs", "generate"], root, codes=[0])
    return root


def bouncer_faults(path):
    failed = (
        check["failure_message"] for check in json.loads(path.read_text()) if check["outcome"] == "failed"
    )
    lists = ((text.split("`")[1], re.findall(r"\['.*?'\]", text)[-1]) for text in failed)
    return {(model, column) for model, columns in lists for column in ast.literal_eval(columns)}


def compare(project, folder, repeats):
    catalog = json.loads((project / "target" / "catalog.json").read_text())["nodes"]
    models = [key.split(".", 2)[1:] for key in catalog if key.startswith("model.")]
    package = Counter(name for name, _ in models).most_common(1)[0][0]
    built = {(m, c) for p, m in models if p == package for c in catalog[f"model.{p}.{m}"]["columns"]}
    config = bouncer_config(package, project / "target")
    (folder / "vocab.yml").write_text(yaml.safe_dump(vocabulary(package)))
    (folder / "dbt-bouncer.yml").write_text(yaml.safe_dump(config))
    ours = [BIN / "vocab", "lint", "--vocab", folder / "vocab.yml", "--format", "json"]
    theirs = [environment("bouncer", "dbt-bouncer==4.3.*") / "dbt-bouncer", "run"]

    # This first round also fills each side's caches. dbt-bouncer sees only what the catalog lists.
    run([*theirs, "--output-file", "bouncer.json"], folder)
    found = {(f["model"], f["column"]) for f in json.loads(run(ours, project).output)["findings"]} & built
    expected = bouncer_faults(folder / "bouncer.json") & built
    if not found or found != expected:
        raise SystemExit(f"The two disagree on: {sorted(found ^ expected)[:20]}")

    sides = {"vocab": lambda: run(ours, project), "bouncer": lambda: run(theirs, folder)}
    vocab, bouncer = side_by_side(sides, repeats).values()
    sizes = len({model for model, _ in built}), len(built), len(config["catalog_checks"]), len(found)
    times = vocab.seconds, bouncer.seconds, bouncer.seconds / vocab.seconds
    row(package, *sizes, *times, round(vocab.megabytes), round(bouncer.megabytes))
    return found


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--project", type=Path, help="A project built on DuckDB, with a catalog.")
    parser.add_argument("--models", type=int, default=240, help="The size of the generated project.")
    parser.add_argument("--repeats", type=int, default=5)
    arguments = parser.parse_args()
    names = (
        "project, models, columns, rules, faulty columns, vocab s, dbt-bouncer s, ratio, vocab MB, bouncer MB"
    )
    for code in (Path(dbt_vocab.__file__).parent, sysconfig.get_path("purelib")):
        compileall.compile_dir(code, maxlevels=3, quiet=2)  # As pip does, and as the peer's environment has.
    header(*names.split(", "))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        project = arguments.project or build_project(folder / "project", arguments.models)
        found = compare(project.resolve(), folder, arguments.repeats)
        planted = {(f"m{n}", column.strip('"')) for n in range(0, arguments.models, 10) for column in PLANTED}
        if not arguments.project and found != planted:
            raise SystemExit(f"Not the planted faults: {sorted(found ^ planted)[:20]}")


if __name__ == "__main__":
    main()
