"""CSV and its kin. The header is found here, with the vocabulary's help, and DuckDB reads the rows."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from dbt_vocab.check.cells import Cell, Cells, Promised
from dbt_vocab.check.database import literal
from dbt_vocab.check.table import TextFormat
from dbt_vocab.check.text_file import NOT_UTF8, TextFile
from dbt_vocab.errors import VocabError

DELIMITERS = ",\t;|"
HEAD_CHARACTERS = 500_000
HEAD_ROWS = 100
MAX_LINE_MB = 2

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


class _Layout(NamedTuple):
    score: tuple[int, bool, int]
    """Its known names, whether its rows are of one length, and its columns."""
    delimiter: str
    header: _Row
    rows: list[_Row]


def read_cells(file: TextFile, given: TextFormat, promised: Promised, known: Known) -> Cells:
    with file.open() as text:
        head = text.read(HEAD_CHARACTERS)
    if "\0" in head[:200].partition("\n")[0]:
        raise VocabError(f"this is no CSV, Parquet, JSON Lines or DuckDB file, or {NOT_UTF8}", file.path)
    found = (_layout(head, delimiter, given.header_line, known) for delimiter in _delimiters(given))
    layout = max(filter(None, found), key=lambda layout: layout.score, default=None)
    if layout is None:
        if given.header_line:
            raise VocabError(
                f"there is no header on line {given.header_line}. Mend --header-line.", file.path
            )
        raise VocabError("the file is empty, or has no header. Start it with a line of names.", file.path)

    names = layout.header.cells
    used = layout.header.filled.union(*(row.filled for row in layout.rows if row.place > layout.header.place))
    width = min(len(names), max(used) + 1)
    spaced = width > 1 and all(name.startswith(" ") for name in names[1:width])
    texts = [f"nullif(ltrim(c{index}, ' '), '')" if spaced else f"c{index}" for index in range(width)]
    columns = ", ".join(f"c{index}: 'varchar'" for index in range(width))
    reader = (
        f"read_csv({file.arguments}, auto_detect = false, header = true, skip = {layout.header.place}, "
        f"delim = {literal(layout.delimiter)}, quote = '\"', escape = '\"', buffer_size = 8000000, "
        f"columns = {{{columns}}})"
    )
    paths = [
        (name.strip().lstrip("\ufeff") or f"column{place}",) for place, name in enumerate(names[:width], 1)
    ]
    # With one column, a blank line is the only way to write a null.
    filled = f" where coalesce({', '.join(texts)}) is not null" if width > 1 else ""
    return Cells(
        sql=f"(from {reader}{filled})",
        top=[Cell(path, text, promised(path)) for path, text in zip(paths, texts, strict=True)],
        point_is_usual=layout.delimiter != ";",
        gap=_full_rows_above(layout),
    )


def problem(error: Exception) -> tuple[str, str] | None:
    """The line and the fault that DuckDB's error tells of, less the row's values."""
    message = str(error)
    line = re.match(r"[^\n]*CSV Error on Line: (\d+)", message)
    if not line:
        return None
    if counts := re.search(r"^Expected Number of Columns: (\d+) Found: (\d+)", message, re.MULTILINE):
        amount = "more" if int(counts[2]) > int(counts[1]) else "fewer"
        return line[1], (
            f"the row has {amount} fields than the {counts[1]} columns of the header. Mend or remove it, "
            "or pass --delimiter or --header-line if the header was misread."
        )
    if "Maximum line size" in message:
        return line[1], f"the row is over the limit of {MAX_LINE_MB} MB. Is a quote left open?"
    return line[1], 'a quote is left open, or text follows it. Inside quotes, write a quote as "".'


def _delimiters(given: TextFormat) -> str:
    delimiter = "\t" if given.delimiter in ("tab", r"\t") else given.delimiter
    if delimiter is not None and (len(delimiter) != 1 or delimiter in '"\r\n\0'):
        raise VocabError('give one character that is no quote, or the word "tab".', "--delimiter")
    return delimiter or DELIMITERS


def _layout(head: str, delimiter: str, header_line: int | None, known: Known) -> _Layout | None:
    rows = _rows(head, delimiter, header_line or 1)
    if not rows or (header_line and rows[0].line != header_line):
        return None
    header = rows[0] if header_line else _header(rows, known)
    body = [row for row in rows if row.place > header.place]
    even = sum(len(row.cells) == len(header.cells) for row in body) * 2 >= len(body)
    score = (_known(header, known), even and len(header.cells) > 1, len(header.cells))
    return _Layout(score, delimiter, header, rows)


def _full_rows_above(layout: _Layout) -> str | None:
    header = layout.header
    if any(
        row.place < header.place and len(row.filled) * 2 > max(len(header.filled), 2) for row in layout.rows
    ):
        return f"the lines above the header on line {header.line} were taken for a title; --header-line settles it"
    return None


def _rows(head: str, delimiter: str, from_line: int) -> list[_Row]:
    """The first rows that are not blank."""
    reader = csv.reader(io.StringIO(head.replace("\0", "")), delimiter=delimiter)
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
