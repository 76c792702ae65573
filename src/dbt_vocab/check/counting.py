"""Count the rows that break each of a table's conditions, in as few reads as its kind allows."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import duckdb

from dbt_vocab.check.table import Table

FEW_ROWS = 100_000
"""Below this, reading all rows once costs less than planning a query for each condition."""


class Condition(NamedTuple):
    breaks: str
    """True for a row that is counted."""
    proof: str | None = None
    """An aggregate that, where true, shows that there is none."""


def count(table: Table, conditions: Sequence[Condition]) -> list[int]:
    if table.shortcut and (quick := table.shortcut()):
        with suppress(duckdb.ConversionException, duckdb.InvalidInputException):
            return _scan(replace(table, sql=quick), conditions)
    if table.plan == "scan" or table.database.aggregates(["count(*)"], table.sql)[0] < FEW_ROWS:
        return _scan(table, conditions)
    return (_prove if table.plan == "prove" else _filter)(table, conditions)


def _scan(table: Table, conditions: Sequence[Condition]) -> list[int]:
    """One pass. It reads every row even with no conditions, so that a broken one is noticed."""
    counts = [f"count(case when {condition.breaks} then 1 end)" for condition in conditions]
    return list(table.database.aggregates(["count(*)", *counts], table.sql)[1:])


def _filter(table: Table, conditions: Sequence[Condition]) -> list[int]:
    """A query each, which reads one column, and skips the blocks that their statistics show to be clean."""
    sources = (f"{table.sql} where {condition.breaks}" for condition in conditions)
    return [table.database.aggregates(["count(*)"], source)[0] for source in sources]


def _prove(table: Table, conditions: Sequence[Condition]) -> list[int]:
    """One query of proofs, which a database answers from statistics, and a filter for each of the rest."""
    proofs = [f"coalesce({condition.proof or 'false'}, true)" for condition in conditions]
    proven = table.database.aggregates(["count(*)", *proofs], table.sql)[1:]
    return [0 if holds else _filter(table, [one])[0] for one, holds in zip(conditions, proven, strict=True)]
