import pytest
from dbt_project import vocab


@pytest.fixture(autouse=True)
def in_rides(folder, rides):
    folder(rides)


def test_parts_meanings_promises_and_exceptions():
    result = vocab("explain", "n_trip_late")
    assert result.exit_code == 0
    assert result.stdout.splitlines() == [
        "n_trip_late fits {measure}_{entity}_{detail*}",
        "",
        "Parts",
        "  n     measure  A count",
        "  trip  entity   One ride",
        "  late  detail   More than five minutes behind",
        "",
        "Promises",
        "  type      n  integer",
        "  not_null  n  never null",
        "  min       n  at least 0",
        "",
        "Exceptions",
        "  in fct_trips  not_null  Unknown before 2020",
    ]


@pytest.mark.parametrize(
    ("name", "code", "said"),
    [
        ("CD_STATE", 0, "lookup   cd + state  listed in us_states.cd_state"),
        ("cd_state", 0, "cd + state: A postal code"),
        ("n_trip_paid", 0, "never null once a row is 30 days old, going by dt_* (a warning)"),
        ("ind_trip_late", 0, 'ind  sum gives "n", avg gives "prop"'),
        ("id_bank_account", 0, "bank_account  entity   Where pay goes"),
        ("cnt_trip", 0, '"cnt" is deprecated in favour of "n"'),
        ("prop_trip_bulk", 1, 'cannot both hold: "prop" (at most 1) and "bulk" (at least 10)'),
        ("late_trip_n", 1, 'Did you mean "n_trip_late"?'),
        ("", 1, "fits no shape"),
    ],
)
def test_it_says(name, code, said):
    result = vocab("explain", name)
    assert result.exit_code == code
    assert said in result.stdout


def test_a_name_that_fits_no_shape_keeps_the_promises_of_its_terms(run):
    said = run("explain", "n_whatever").json
    assert (said["valid"], said["shape"]) == (False, None)
    assert [(part["text"], part["level"]) for part in said["parts"]] == [("n", "measure"), ("whatever", None)]
    assert [promise["rule"] for promise in said["promises"]] == ["type", "not_null", "min"]
