"""What a table owes the vocabulary. The `_plan_checks` macro works out the same in dbt."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from dbt_vocab.findings import Finding
from dbt_vocab.vocabulary.engines import COLUMN, Engine
from dbt_vocab.vocabulary.families import families_of, in_words, struct_fields
from dbt_vocab.vocabulary.model import Vocabulary
from dbt_vocab.vocabulary.patterns import glob, whole
from dbt_vocab.vocabulary.prose import promise_in_words
from dbt_vocab.vocabulary.rules import Rule, Settling, Type

SNAPSHOT_COLUMNS = ("dbt_scd_id", "dbt_updated_at", "dbt_valid_from", "dbt_valid_to", "dbt_is_deleted")
"""dbt names these, so no vocabulary judges them in a snapshot."""


class Column(NamedTuple):
    path: tuple[str, ...]
    """One name, or the names that lead to a field of a struct. The last is the one that is judged."""
    data_type: str | None = None
    in_array: bool = False
    """A field inside an array has a name and a type to judge, but no one value per row to check."""

    @property
    def name(self) -> str:
        return ".".join(self.path)

    @property
    def families(self) -> tuple[str, ...]:
        return families_of(self.data_type)


class Check(NamedTuple):
    """The rules of one kind and severity on one column, and the SQL that finds the rows that break any."""

    column: Column
    rules: tuple[Rule, ...]
    breaks: str | None
    """None if they cannot be checked on this table: for its type, in an array, or as lookups."""
    proof: str | None


def with_fields(columns: Iterable[Column]) -> Iterator[Column]:
    """Each column, followed by its fields if it is a struct or an array of them."""
    for column in columns:
        yield column
        fields = struct_fields(column.data_type)
        inside = column.in_array or column.families == ("array",)
        yield from with_fields(Column((*column.path, name), data_type, inside) for name, data_type in fields)


def promised_rules(vocabulary: Vocabulary, model: str, column: Column) -> list[Rule]:
    """The rules that the column's name promises, less those that an exception excuses."""
    rules = vocabulary.read(column.path[-1]).rules
    return [rule for rule in rules if not vocabulary.excused(model, column.name, rule.id)]


def can_keep(column: Column, rule: Rule) -> bool:
    return rule.families is None or any(family in rule.families for family in column.families)


def judge(vocabulary: Vocabulary, model: str, column: Column) -> Iterator[Finding]:
    """The `name` and `type` findings of a column. With no data type, the name alone is judged."""
    problem = vocabulary.read(column.path[-1]).problem
    if problem and not vocabulary.excused(model, column.name, "name"):
        severity = vocabulary.severity("name")
        yield Finding(rule="name", message=problem, model=model, column=column.name, severity=severity)
    broken = [
        r for r in promised_rules(vocabulary, model, column) if column.data_type and not can_keep(column, r)
    ]
    if broken and not vocabulary.excused(model, column.name, "type"):
        worst = min(broken, key=lambda rule: rule.severity)
        message = f"is {column.data_type}, but {type_promise(worst)}"
        yield Finding(rule="type", message=message, model=model, column=column.name, severity=worst.severity)


def type_promise(rule: Rule) -> str:
    return f'"{rule.origin}" promises {in_words(rule.families or ())}'


def value_promise(rule: Rule) -> str:
    return f'"{rule.origin}" must be {promise_in_words(rule)}'


def value_checks(
    vocabulary: Vocabulary, model: str, columns: Sequence[Column], engine: Engine
) -> Iterator[Check]:
    for column in columns:
        groups: dict[tuple[str, str], list[Rule]] = {}
        rules = promised_rules(vocabulary, model, column)
        for rule in rules:
            if not isinstance(rule, Type):
                groups.setdefault((rule.id, rule.severity), []).append(rule)
        # A predicate was written for the promised type, and on another it could stop the whole query.
        well_typed = all(can_keep(column, rule) for rule in rules)
        for (kind, _), group in groups.items():
            runs = well_typed if kind == "sql" else all(can_keep(column, rule) for rule in group)
            yield _check(column, group, columns, engine) if runs else Check(column, tuple(group), None, None)


def row_time(settling: Settling, columns: Sequence[Column]) -> Column | None:
    """The column that dates a row. Without one no row is known to be young, so all are checked."""
    times = [c for c in columns if c.families in (("date",), ("timestamp",)) and not c.in_array]
    if not settling.row_time:
        return times[0] if len(times) == 1 else None
    named = (c for name in settling.row_time for c in times if re.match(whole(glob(name)), c.name.lower()))
    return next(named, None)


def column_sql(column: Column, engine: Engine) -> str:
    return ".".join(map(engine.identifier, column.path))


def only_where(column: Column, rule: Rule, columns: Sequence[Column], engine: Engine) -> Iterator[str]:
    """Conditions for the rows that a rule speaks of: those that have settled, and have the field's struct."""
    if rule.settling and (time := row_time(rule.settling, columns)):
        yield engine.settled(rule.settling.hours).replace(COLUMN, column_sql(time, engine))
    if len(column.path) > 1:
        yield f"{column_sql(Column(column.path[:-1]), engine)} is not null"


def _check(column: Column, rules: list[Rule], columns: Sequence[Column], engine: Engine) -> Check:
    quoted, breaks, proofs = column_sql(column, engine), [], []
    for rule in rules:
        sql = rule.sql(next(iter(column.families), ""), engine)
        if sql is None or column.in_array:
            return Check(column, tuple(rules), None, None)
        conditions = [sql.breaks.replace(COLUMN, quoted), *only_where(column, rule, columns, engine)]
        breaks.append(" and ".join(conditions))
        proofs.append((sql.proof or "").replace(COLUMN, quoted))
    return Check(column, tuple(rules), " or ".join(breaks), " and ".join(proofs) if all(proofs) else None)
