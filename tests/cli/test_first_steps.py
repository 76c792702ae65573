"""Commands typed in the wrong order."""

from dbt_project import DbtProject


def test_init_before_any_type_is_known_writes_nothing_that_would_block_the_next_try(tmp_path):
    files = {
        "models/orders.sql": "select true as is_paid",
        "models/schema.yml": "models: [{name: orders, columns: [{name: is_paid}]}]",
    }
    project = DbtProject(tmp_path, files)
    project.dbt("parse", code=0)
    result = project.vocab("init", "--baseline")
    assert (result.exit_code, list(tmp_path.glob("vocab.*"))) == (2, [])
    assert "dbt docs generate" in result.stderr
