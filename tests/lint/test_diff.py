import subprocess
from pathlib import Path

import pytest
from dbt_project import vocab

ROWS = """
fct_trips,n_trip_late,int; fct_trips,n_trip,int; fct_trips,prop_trip_late,double; fct_trips,ind_trip_paid,int;
dim,cd_state,text; dim,cd_driver,text; dim,n_trip_late,int; dim,n_trip_late_cancelled,int; dim,n_car,int
"""
COUNTS = "dim.n_car dim.n_trip_late dim.n_trip_late_cancelled fct_trips.n_trip fct_trips.n_trip_late"
LATE = "dim.n_trip_late dim.n_trip_late_cancelled fct_trips.n_trip_late fct_trips.prop_trip_late"
PROP, PAID, CODES = "fct_trips.prop_trip_late", "fct_trips.ind_trip_paid", "dim.cd_driver dim.cd_state"
OPPOSITE = {"tighten": "loosen", "loosen": "tighten", "meaning": "meaning"}


def changes(result):
    def names(change):
        return " ".join(".".join(filter(None, touched.values())) for touched in change["columns"])

    return {(c["kind"], c["subject"], c["rule"], names(c)) for c in result.json["changes"]}


def both_ways(subject, rule, columns):
    return [(kind, subject, rule, columns) for kind in ("tighten", "loosen")]


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("max: 1}", "max: 0.5}", [("tighten", "prop", "max", PROP)]),
        ("true, min: 0}", "true, min: -1}", [("loosen", "n", "min", COUNTS)]),
        ("max: 1}", "max: 1, not_null: true}", [("tighten", "prop", "not_null", PROP)]),
        ("type: number", "type: float", [("tighten", "prop", "type", PROP)]),
        ("[0, 1]", "[0, 1, 2]", [("loosen", "ind", "values", PAID)]),
        ("[0, 1]", "[1, 2]", both_ways("ind", "values", PAID)),
        ("[A-Z]+", "[A-Z]{2}", both_ways("cd", "pattern", CODES)),
        ("us_states", "states", both_ways("cd + state", "lookup", "dim.cd_state")),
        ("30 days", "2 weeks", [("tighten", "paid", "not_null", PAID)]),
        ("[dt_*]", "[tm_*]", both_ways("paid", "not_null", PAID)),
        (", severity: warn", "", [("tighten", "paid", "not_null", PAID)]),
        (
            "integer, not_null: true, min",
            "integer, min",
            [("loosen", "n", "not_null", COUNTS.removesuffix(" fct_trips.n_trip_late"))],
        ),
        (
            "entity: state}",
            "entity: [state, driver]}",
            [("tighten", "cd + driver", "lookup", "dim.cd_driver")],
        ),
        ("five minutes", "ten minutes", [("meaning", "late", None, LATE)]),
        ("A postal code", "A FIPS code", [("meaning", "cd + state", None, "dim.cd_state")]),
        ("sum: n, avg: prop", "sum: n", [("meaning", "ind", None, PAID)]),
        ("    trip: One", "    car: A car\n    trip: One", [("loosen", "car", "name", "dim.n_car")]),
        ("    trip: One", "    bus: A bus\n    trip: One", [("loosen", "bus", "name", "")]),
        ("{detail*}", "{detail?}", [("tighten", "names", "name", "dim.n_trip_late_cancelled")]),
        ("name: rides", "mixed_case: false", [("tighten", "mixed_case", "name", "")]),
        ("name: rides", "severity: {name: warn}", [("loosen", "severity", "name", "dim.n_car")]),
        ("[acct, account]", "[acct, account, car]", [("tighten", "bank_account", "synonym", "dim.n_car")]),
        ("max: 1}", "max: 1, needs_description: true}", [("tighten", "prop", "description", PROP)]),
        ("model: fct_trips", "model: '*'", [("loosen", "exceptions", "not_null", "dim.n_trip_late")]),
        (
            "name: rides",
            "conventions: {type_name: {string: [cd]}}",
            [("tighten", "conventions", "type_name", CODES)],
        ),
        ("name: rides", "recipes: {clean: {cd: 'trim({{var}})'}}", [("meaning", "cd", None, CODES)]),
        ("[0, 1]", "[1, 0]", []),
        ("max: 1}", "max: 1.0}", []),
        ("30 days", "720 hours", []),
    ],
)
def test_each_change_and_its_undoing(folder, run, rides, before, after, expected):
    assert rides.count(before) == 1
    folder(rides.replace(before, after), ROWS)
    Path("old.yml").write_text(rides)
    result = run("diff", "old.yml", "vocab.yml", "--columns", "columns.csv")
    assert (changes(result), result.code) == (set(expected), int(bool(expected)))
    undone = run("diff", "vocab.yml", "old.yml", "--columns", "columns.csv")
    assert changes(undone) == {(OPPOSITE[kind], *rest) for kind, *rest in expected}


def test_a_deprecation_names_the_successor_and_the_columns(folder, rides):
    folder(rides.replace("driver: Who drives", "driver: {description: Who drives, deprecated: trip}"), ROWS)
    Path("old.yml").write_text(rides)
    assert vocab("diff", "old.yml", "--columns", "columns.csv").stdout.splitlines() == [
        "Deprecates a term",
        '  driver [deprecated] is deprecated in favour of "trip"',
        "    touches dim.cd_driver",
        "",
        "1 change.",
    ]


def test_shapes_in_another_order_move_a_promise(folder, run):
    folder("extends: dbt_labs\nnames: ['{word+}_{suffix}', '{flag}_{word+}']", "t,is_due_date,date")
    Path("old.yml").write_text("extends: dbt_labs\nnames: ['{flag}_{word+}', '{word+}_{suffix}']")
    found = changes(run("diff", "old.yml", "--columns", "columns.csv"))
    assert found == {("tighten", "date", None, "t.is_due_date"), ("loosen", "is", None, "t.is_due_date")}


def test_scope_and_conventions_in_a_project(shop, run):
    shop.write(
        {
            "old.yml": "extends: dbt_labs\napplies_to: [payments, since_removed]\nconventions: null",
            "vocab.yml": "extends: dbt_labs\napplies_to: [stg_customers]\nconventions: {freshness: false}",
        }
    )
    assert changes(run("diff", "old.yml")) == {
        ("tighten", "applies_to", None, "stg_customers.IS_ACTIVE stg_customers.customer_id"),
        ("loosen", "applies_to", None, "payments.payment_id"),
        ("tighten", "conventions", "key", "payments stg_customers"),
        ("tighten", "conventions", "model_name", "stg_customers"),
        ("tighten", "conventions", "model_name", "payments"),
        ("tighten", "conventions", "model_name", ""),
    }


def test_a_project_with_no_manifest_still_gets_its_changes(shop, run):
    Path("target/manifest.json").unlink()
    shop.write({"old.yml": "extends: dbt_labs\nconventions: null\nlevels: {suffix: {id: {not_null: true}}}"})
    result = run("diff", "old.yml")
    assert changes(result) == {("loosen", "id", "not_null", "")}
    assert "run `dbt parse`" in result.reasons("*")


def test_git_revisions_are_read_with_the_files_that_they_extend(folder, run, monkeypatch):
    root = folder()
    (root / "dbt").mkdir()
    monkeypatch.chdir(root / "dbt")
    Path("vocab.yml").write_text("extends: ../base.yml")
    git = [
        "git",
        "-C",
        root,
        "-c",
        "user.name=x",
        "-c",
        "user.email=x@example.com",
        "-c",
        "commit.gpgsign=false",
    ]
    subprocess.run([*git, "init", "-q"], check=True)
    for most in (5, 9):
        (root / "base.yml").write_text(f"extends: stubs\nlevels: {{measure: {{n: {{max: {most}}}}}}}")
        subprocess.run([*git, "add", "."], check=True)
        subprocess.run([*git, "commit", "-qm", "x"], check=True)
    (root / "base.yml").write_text("extends: stubs\nlevels: {measure: {n: {max: 7}}}")

    assert changes(run("diff", "HEAD~1", "HEAD")) == {("loosen", "n", "max", "")}
    assert changes(run("diff", "HEAD")) == {("tighten", "n", "max", "")}
    result = run("diff", "HEAD:base.yml", "HEAD~1:./vocab.yml")
    assert [change["message"] for change in result.json["changes"]] == ["was: at most 9; now: at most 5"]
    assert "no dbt project" in result.reasons("*")
    for version, said in (("nope", "no file and no git revision"), ("HEAD:x.yml", "not in that revision")):
        failed = vocab("diff", version)
        assert (failed.exit_code, said in failed.stderr) == (2, True)
