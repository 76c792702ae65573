"""Which words stand for null. In a column of numbers `NA` can be nothing else; among codes it is Namibia."""

from collections.abc import Sequence
from typing import NamedTuple

from dbt_vocab.check.cells import Cell, Cells
from dbt_vocab.check.database import Database, list_literal
from dbt_vocab.check.notation import sample

NULL_WORDS = ("NA", "N/A", "n/a", "#N/A", "<NA>", "NULL", "null", "\\N")


class Words(NamedTuple):
    """The words of one text column."""

    null: Sequence[str] = ()
    doubtful: Sequence[str] = ()
    """Those that could be null or a value, where the result depends on which."""


def words_in_use(database: Database, source: Cells, typed: list[Cell]) -> list[str]:
    """The words that the file's first rows have in `typed` columns, if they leave no cell empty."""
    if not typed or len(typed) == len(source.top):
        return []
    cells = ", ".join(cell.text for cell in typed)
    words = f"list_distinct(flatten(list(list_intersect([{cells}], {list_literal(NULL_WORDS)}))))"
    empty = f"bool_or({' or '.join(f'{cell.text} is null' for cell in source.top)})"
    found, has_empty = database.aggregates([words, empty], sample(source))
    return [] if has_empty else found or []


def words_of(cell: Cell, in_use: list[str], writing: bool) -> Words:
    """The name decides where it can, and then the rest of the file."""
    null, doubtful = [], []
    for word in NULL_WORDS:
        if not all(rule.admits(word) for rule in cell.rules if rule.id in ("values", "pattern")):
            null.append(word)
        elif cell.promises("values"):
            continue
        elif word in in_use and not cell.promises("pattern", "lookup"):
            null.append(word)
        elif cell.promises("not_null") or (word in in_use and (writing or cell.promises("lookup", "sql"))):
            doubtful.append(word)
    return Words(null, doubtful)


def is_word(text: str, words: Sequence[str]) -> str:
    return f"list_contains({list_literal(words)}, {text})"


def without(text: str, words: Sequence[str]) -> str:
    return f"case when not {is_word(text, words)} then {text} end" if words else text
