"""Count the rows that break each of a table's conditions, in as few reads as its kind allows."""

from collections.abc import Sequence
from typing import NamedTuple

from dbt_vocab.check.table import Table


class Condition(NamedTuple):
    breaks: str
    """True for a row that is counted."""
    proof: str | None = None
    """An aggregate that, where true, shows that there is none."""


def count(table: Table, conditions: Sequence[Condition]) -> list[int]:
    return (count_unproven if table.has_statistics else count_in_one_pass)(table, conditions)


def count_in_one_pass(table: Table, conditions: Sequence[Condition]) -> list[int]:
    """This reads every row, even with no conditions, so that a broken one is noticed."""
    counts = [f"count(case when {condition.breaks} then 1 end)" for condition in conditions]
    return list(table.database.aggregates(["count(*)", *counts], table.sql)[1:])


def count_unproven(table: Table, conditions: Sequence[Condition]) -> list[int]:
    """Statistics answer most proofs with no read at all, and let a filter skip the blocks that are clean."""
    proofs = [
        f"coalesce({condition.proof}, true)" if condition.proof else "false" for condition in conditions
    ]
    proven = table.database.aggregates(["count(*)", *proofs], table.sql)[1:]
    return [
        0 if holds else table.database.aggregates(["count(*)"], f"{table.sql} where {condition.breaks}")[0]
        for condition, holds in zip(conditions, proven, strict=True)
    ]
