"""What the tracer is given for one model, and what it gives back. Both are plain, so both can be cached."""

from typing import Literal

from msgspec import Struct, field

from dbt_vocab.lineage.graph import Clause, Kind

EPHEMERAL = "__dbt__cte__"
"""dbt starts the name of an ephemeral model's CTE with this."""

Names = tuple[str, ...]
"""The lower-case names that one value has gone by in a model, latest first."""


class Record(Struct, array_like=True, gc=False):
    pass


class Parent(Record):
    id: str
    label: str
    addresses: list[tuple[str, ...]]
    """Lower-case names such as (database, schema, table). An empty part matches any."""
    columns: list[str]
    complete: bool
    """False if it may have more columns."""


class Job(Record):
    node: str
    sql: str
    adapter: str
    parents: list[Parent]
    """The model itself is among them, for `{{ this }}`."""
    expected: list[str]
    """Columns that the model is said to have, to be sought behind a `*` that cannot be expanded."""


class Aggregation(Record):
    function: Literal["sum", "avg"]
    names: Names
    sql: str


class Match(Record):
    """An equality between columns of two joined tables."""

    left: Names
    right: Names
    sql: str


class CaseMapping(Record):
    """A `case` that maps literals to literals."""

    column: str | None
    key: str
    """The column that is tested."""
    tested: str
    """The SQL that is tested, such as `lower(key)`."""
    rows: tuple[tuple[str, str], ...]
    default: str | None


class Facts(Record):
    """What the SQL does, for the rules of meaning."""

    aggregations: list[Aggregation] = field(default_factory=list)
    matches: list[Match] = field(default_factory=list)
    mappings: list[CaseMapping] = field(default_factory=list)
    outer: dict[str, str] = field(default_factory=dict)
    """Each column that is null where an outer join finds no row, and the table on that side."""
    joins: bool = False
    groups: bool = False


class Trace(Record):
    columns: list[str] = field(default_factory=list)
    complete: bool = False
    edges: list[tuple[str, str, str, Kind]] = field(default_factory=list)
    """The parent, its column, this model's column and the kind."""
    influences: list[tuple[str, str, Clause]] = field(default_factory=list)
    gaps: list[tuple[str | None, str]] = field(default_factory=list)
    """A column, or None for the model, and why it is unresolved."""
    star: tuple[str, list[str]] | None = None
    """The one parent whose unknown columns all pass through, and the names that are excluded."""
    foreign: list[tuple[str, ...]] = field(default_factory=list)
    """The tables that it reads and that are not among the job's parents."""
    facts: Facts = field(default_factory=Facts)


class Digests(Record):
    """Hashes that are equal for two versions of a model where the logic is."""

    rows: str
    columns: dict[str, str]
