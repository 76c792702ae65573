"""Find the delimiter and the header in the first rows of a CSV, with the vocabulary's help."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from dbt_vocab.check.table import TextFormat
from dbt_vocab.check.text_file import NOT_UTF8, TextFile
from dbt_vocab.errors import VocabError

HEAD_CHARACTERS = 500_000
HEAD_ROWS = 100

Known = Callable[[str], bool]
"""Whether a name holds a term of the vocabulary."""


class _Row(NamedTuple):
    place: int
    """The rows above it, blank ones included."""
    line: int
    cells: list[str]

    @property
    def filled(self) -> set[int]:
        return {index for index, cell in enumerate(self.cells) if cell.strip()}


class Layout(NamedTuple):
    delimiter: str
    header: _Row
    above: list[_Row]
    body: list[_Row]

    @property
    def names(self) -> list[str]:
        """As they are written, less the columns at the end that have no name and no values."""
        return self.header.cells[: max(self.header.filled.union(*(row.filled for row in self.body))) + 1]

    @property
    def gap(self) -> str | None:
        """Set if a row above the header is too full to be sure that it is a title."""
        if not any(len(row.filled) * 2 > max(len(self.header.filled), 2) for row in self.above):
            return None
        return (
            f"the lines above the header on line {self.header.line} were skipped; confirm with --header-line"
        )


def find_layout(file: TextFile, given: TextFormat, known: Known) -> Layout:
    with file.open() as text:
        head = text.read(HEAD_CHARACTERS)
    if "\0" in head.partition("\n")[0]:
        raise VocabError(f"this is no CSV, Parquet, JSON Lines or DuckDB file, or {NOT_UTF8}", file.path)

    def merit(layout: Layout) -> tuple[int, bool, int]:
        width = len(layout.header.cells)
        even = sum(len(row.cells) == width for row in layout.body) * 2 >= len(layout.body)
        return _known(layout.header, known), even and width > 1, width

    found = [_layout(head, delimiter, given.header_line, known) for delimiter in given.delimiters]
    if any(found):
        return max(filter(None, found), key=merit)
    if given.header_line:
        raise VocabError(f"there is no header on line {given.header_line}. Mend --header-line.", file.path)
    raise VocabError("the file is empty, or has no header. Start it with a line of names.", file.path)


def _layout(head: str, delimiter: str, header_line: int | None, known: Known) -> Layout | None:
    rows = _rows(head, delimiter, header_line or 1)
    if not rows or (header_line and rows[0].line != header_line):
        return None
    place = 0 if header_line else rows.index(_header(rows, known))
    return Layout(delimiter, rows[place], rows[:place], rows[place + 1 :])


def _rows(head: str, delimiter: str, from_line: int) -> list[_Row]:
    """The first rows that are not blank."""
    reader = csv.reader(io.StringIO(head.replace("\0", ""), newline=""), delimiter=delimiter)
    rows, line = [], 1
    with suppress(csv.Error):  # What is wrong with a row is for the reader of all rows to tell.
        for place, cells in enumerate(reader):
            if line >= from_line and any(map(str.strip, cells)):
                rows.append(_Row(place, line, [re.sub(r'^ "(.*)"$', r" \1", cell) for cell in cells]))
            line = reader.line_num + 1
            if len(rows) == HEAD_ROWS:
                break
    return rows


def _header(rows: list[_Row], known: Known) -> _Row:
    """The first row that is no title: it names most columns that hold data."""
    usual = max(Counter(len(row.cells) for row in rows).most_common(), key=lambda item: item[::-1])[0]
    widest = max(len(row.filled) for row in rows if len(row.cells) == usual)
    first = next(row for row in rows if len(row.filled) * 2 > widest or _known(row, known) * 2 >= widest)
    if _known(first, known):
        return first
    return next((row for row in rows if _known(row, known) * 2 > max(widest, 1 + (widest == 1))), first)


def _known(row: _Row, known: Known) -> int:
    return sum(known(cell.strip()) for cell in row.cells if re.fullmatch(r"\s*\w+\s*", cell))
