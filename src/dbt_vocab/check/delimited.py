"""CSV and its kin, which DuckDB reads as text."""

import csv
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TextIO

import duckdb

from dbt_vocab.check.cells import Cell, Cells, Csv, Promised
from dbt_vocab.check.database import Database, literal
from dbt_vocab.check.layout import Layout
from dbt_vocab.check.text_file import TextFile
from dbt_vocab.errors import VocabError

MAX_ROW = 8_000_000
"""In bytes. It is also what each thread reads at a time."""

REFUSED = (duckdb.InvalidInputException, duckdb.NotImplementedException)
"""What DuckDB's parallel reader raises for a broken file, and also for a sound one with mixed line ends, a
line of spaces, or line breaks in cells that it takes for the starts of rows."""


def read_cells(database: Database, file: TextFile, layout: Layout, promised: Promised) -> Cells:
    """This, or a later query of the cells, may raise one of REFUSED."""
    cells = _cells(file, layout, promised, f"header = true, skip = {layout.header.place}")
    if layout.body and not database.rows(f"select c0 from {cells.sql} limit 1"):
        # There is no error, only no rows, if a quote or a line end in the skipped lines is odd.
        raise duckdb.InvalidInputException("no rows were read")
    return cells


def read_with_care(database: Database, file: TextFile, layout: Layout, promised: Promised) -> Cells:
    """Read a copy of the rows in one thread. That drops a broken row in silence, so the copy has none."""
    limit = csv.field_size_limit(MAX_ROW)
    try:
        copy = file.copy(database.scratch, partial(_sound_rows, layout, file.path))
    finally:
        csv.field_size_limit(limit)
    return _cells(copy, layout, promised, "header = true, new_line = '\\n', parallel = false")


def _cells(file: TextFile, layout: Layout, promised: Promised, options: str) -> Cells:
    names = layout.names
    columns = {f"c{place}": "varchar" for place in range(len(names))}
    arguments = (
        f"{file.arguments}, {options}, auto_detect = false, delim = {literal(layout.delimiter)}, "
        f"quote = '\"', escape = '\"', buffer_size = {MAX_ROW}"
    )
    spaced = len(names) > 1 and all(name.startswith(" ") for name in names[1:])
    texts = [f"nullif(ltrim({one}, ' '), '')" for one in columns] if spaced else list(columns)
    paths = [(name.strip() or f"column{place}",) for place, name in enumerate(names, 1)]
    # With one column, a blank line is how a null is written.
    filled = f" where coalesce({', '.join(texts)}) is not null" if len(names) > 1 else ""
    return Cells(
        sql=f"(from read_csv({arguments}, columns = {columns}){filled})",
        top=[Cell(path, text, promised(path)) for path, text in zip(paths, texts, strict=True)],
        point_is_usual=layout.delimiter != ";",
        csv=Csv(file.content, arguments, columns) if filled and not file.gzipped else None,
        gap=layout.gap,
    )


def _sound_rows(layout: Layout, path: Path, text: TextIO) -> Iterator[str]:
    """A header, and then the text of each row below the file's own, all with one line end."""
    lines: list[str] = []

    def recorded() -> Iterator[str]:
        for line in iter(partial(text.readline, MAX_ROW), ""):
            lines.append(line)
            yield line.replace("\0", " ")

    width, stream = len(layout.names), recorded()
    list(islice(csv.reader(stream, delimiter=layout.delimiter), layout.header.place + 1))
    yield layout.delimiter.join("c" * width) + "\n"
    number = len(lines) + 1
    lines.clear()
    try:
        for cells in csv.reader(stream, delimiter=layout.delimiter, strict=True, skipinitialspace=True):
            row, blank = "".join(lines).rstrip("\r\n"), not any(map(str.strip, cells))
            if len(row) >= MAX_ROW:
                raise csv.Error("limit")
            if not blank and (len(cells) < width or any(cells[width:])):
                problem = f"the header has {width} fields and this row has {len(cells)}. Mend or remove it"
                raise VocabError(f"{problem}, or pass --delimiter or --header-line.", f"{path}:{number}")
            yield "\n" if blank else row + "\n"
            number += len(lines)
            lines.clear()
    except csv.Error as error:
        problem = 'a quote is left open, or text follows it. Inside quotes, write a quote as "".'
        if "limit" in str(error):
            problem = f"the row is over the limit of {MAX_ROW // 1_000_000} MB. Is a quote left open?"
        raise VocabError(problem, f"{path}:{number}") from None
