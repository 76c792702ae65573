"""What several formats cannot express, in the same words for each."""

from collections.abc import Iterator

from dbt_vocab.export.neutral import ColumnContract, TableContract
from dbt_vocab.vocabulary.rules import Bound, Lookup, Pattern, Predicate, Rule

NO_WARNING = "the format cannot make this a warning"
NO_EQUIVALENT = "the format has no such check"
OTHER_TABLE = "the format cannot read another table"


def rules_without_sql(table: TableContract, column: ColumnContract) -> Iterator[Rule]:
    """The rules that need no query. The others are reported."""
    for rule in column.rules:
        if rule.settling:
            table.cannot(column, rule, "the format cannot leave out young rows")
        elif isinstance(rule, Lookup):
            table.cannot(column, rule, OTHER_TABLE)
        elif isinstance(rule, Predicate):
            table.cannot(column, rule, "the format runs no SQL")
        elif isinstance(rule, Pattern) and column.family != "string":
            table.cannot(column, rule, "the format matches patterns on text alone")
        else:
            yield rule


def report_nan(table: TableContract, column: ColumnContract, rule: Bound) -> None:
    if column.family == "float" and not column.never_null:
        table.cannot(column, rule, "exported, but pandas takes NaN for null, so NaN passes")
