"""What a reader of text gives: columns that have names and no types yet."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from dbt_vocab.errors import VocabError
from dbt_vocab.vocabulary.rules import Rule

MAX_COLUMNS = 2000

Promised = Callable[[tuple[str, ...]], list[Rule]]
"""The rules that a column's path promises."""


@dataclass(eq=False)
class Cell:
    """A column, or a field of one."""

    path: tuple[str, ...]
    text: str
    """SQL for its text."""
    rules: list[Rule]
    fields: list["Cell"] = field(default_factory=list)
    may_nest: bool = False
    """Whether the text of some rows is a JSON object or array."""

    @property
    def name(self) -> str:
        return ".".join(self.path)

    def promises(self, *kinds: str) -> bool:
        return any(rule.id in kinds for rule in self.rules)


class Csv(NamedTuple):
    """How to read a plain CSV with other types than text."""

    content: Path
    arguments: str
    columns: dict[str, str]


@dataclass(frozen=True, kw_only=True)
class Cells:
    sql: str
    """What follows `from`."""
    top: list[Cell]
    point_is_usual: bool = True
    """Whether 1.234 can be taken for a fraction with no other sign of the decimal mark."""
    csv: Csv | None = None
    gap: str | None = None
    """What was left out that may be data."""
    has_null: bool = False
    """Whether the format has a null of its own, so that no word stands for one."""


def allowed_families(rules: Iterable[Rule]) -> set[str] | None:
    """The families that can keep all the rules; None for any."""
    sets = [set(rule.families) for rule in rules if rule.families is not None]
    return set.intersection(*sets) if sets else None


def with_fields(cells: Iterable[Cell]) -> list[Cell]:
    return [cell for top in cells for cell in (top, *with_fields(top.fields))]


def refuse_bad_names(cells: list[Cell], path: Path) -> None:
    if len(cells) > MAX_COLUMNS:
        raise VocabError(f"the file is over the limit of {MAX_COLUMNS:,} columns. Split it.", path)
    seen: set[str] = set()
    for cell in cells:
        if cell.name.lower() in seen:
            raise VocabError(f'two columns are named "{cell.name}", letter case aside. Rename one.', path)
        seen.add(cell.name.lower())
