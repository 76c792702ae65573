"""`vocab init` and `vocab audit` on a column list, and on one ten times its size.

python -m benchmarks.adopt [--columns FILE] [--size ROWS]
"""

import argparse
import csv
import json
import random
import tempfile
from pathlib import Path

from spellchecker import SpellChecker

from benchmarks.harness import BIN, header, row, run, side_by_side

ENDINGS = {"id": "bigint", "at": "timestamp", "name": "text", "count": "int", "amount": "double"}
PLANTED = [("a", "warehouse_id", "int"), ("b", "warehuose_id", "int"), ("b", "is_planted", "text")]


def english(rng):
    return rng.sample(sorted(word for word in SpellChecker() if word.isalpha() and len(word) > 3), 20_000)


def generated(size, rng):
    words = english(rng)[: size // 10 + 1]
    names = [(*rng.choices(words, k=2), rng.choice(list(ENDINGS))) for _ in range(size // 2)]
    picked = enumerate(rng.choices(names, k=size))
    return [(f"model_{index // 30}", "_".join(name), ENDINGS[name[-1]]) for index, name in picked]


def grown(rows, times, rng):
    """Each copy has models and names of its own, with new words in them: mere repeats would cost little."""
    words, copies = english(rng), list(rows)
    for copy in range(1, times):
        subjects = {name: rng.choice(words) for _, name, _ in rows}
        copies += [(f"{model}_{copy}", f"{subjects[name]}_{name}", kind) for model, name, kind in rows]
    return copies


def measure(rows, folder, repeats):
    columns, vocabulary = folder / "columns.csv", folder / "vocab.yml"
    with columns.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("model", "column", "data_type"), *rows, *PLANTED])

    def init():
        vocabulary.unlink(missing_ok=True)
        return run([BIN / "vocab", "init", "--columns", columns, "--vocab", vocabulary], codes=(0,))

    def audit():
        return run([BIN / "vocab", "audit", "--columns", columns, "--format", "json"])

    timings = side_by_side({"init": init, "audit": audit}, repeats)
    findings = json.loads(timings["audit"].output)["findings"]
    odd = {use["column"] for finding in findings for use in finding["columns"][: finding["n_odd"]]}
    if missed := {"warehuose_id", "is_planted"} - odd:
        raise SystemExit(f"audit missed the planted {missed}")
    return timings


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--columns", type=Path, help="A CSV of model,column,data_type. Default: generated.")
    parser.add_argument("--size", type=int, default=19_200, help="The most rows in the smaller list.")
    parser.add_argument("--repeats", type=int, default=3)
    arguments, rng = parser.parse_args(), random.Random(0)
    if arguments.columns:
        with arguments.columns.open(newline="", encoding="utf-8") as file:
            rows = list(csv.reader(file))[1 : arguments.size + 1]
    else:
        rows = generated(arguments.size, rng)

    header("command", "columns", "distinct names", "seconds", "peak MB", "time against the smaller")
    smaller = None
    for listed in (rows, grown(rows, 10, rng)):
        with tempfile.TemporaryDirectory() as folder:
            timings = measure(listed, Path(folder), arguments.repeats)
        smaller = smaller or timings
        for command, timing in timings.items():
            sizes = len(listed), len({name for _, name, _ in listed})
            row(command, *sizes, timing.seconds, timing.megabytes, timing.seconds / smaller[command].seconds)


if __name__ == "__main__":
    main()
