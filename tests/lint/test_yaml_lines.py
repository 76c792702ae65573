import pytest

from dbt_vocab.lint.yaml_lines import YamlLines
from dbt_vocab.project.manifest import Node

TEXT = """\
models:
  - name: plain

# A comment at the margin
    columns: &shared
      - name: a
      - name: '"B"'
  - name: aliased
    columns: *shared
  - columns: [{name: a}]
    name: sorted
  - name: versioned
    columns: [{name: a}]
    versions:
      - v: 2
        columns: [{name: a}]
"""


@pytest.mark.parametrize(
    ("model", "version", "column", "line"),
    [
        ("plain", None, "b", 7),
        ("plain", None, "absent", 2),
        ("aliased", None, "a", 6),
        ("sorted", None, "a", 10),
        ("versioned", 1, "a", 13),
        ("versioned", 2, "a", 16),
        ("absent", None, "a", 1),
    ],
)
def test_a_columns_line_in_any_layout(model, version, column, line):
    node = Node(f"model.shop.{model}", "model", model, "shop", "", True, True, {"version": version})
    assert YamlLines(TEXT).line(node, column) == line
