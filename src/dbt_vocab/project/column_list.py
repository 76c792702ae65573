"""`--columns FILE`: a CSV of model, column and data type, such as an information schema export."""

import csv
import io
import re
from itertools import chain
from pathlib import Path

from dbt_vocab.errors import VocabError
from dbt_vocab.files import read_text
from dbt_vocab.project.tables import Table, as_columns

LIMIT_MB = 200
_HEADER_LINES = 50
_SPELLINGS = {
    "model": ("model", "model_name", "table", "table_name"),
    "column": ("column", "column_name"),
    "data_type": ("data_type", "datatype", "type", "column_type"),
    "schema": ("schema", "table_schema"),
}
_FIELDS = {spelling: name for name, spellings in _SPELLINGS.items() for spelling in spellings}


def read_column_list(path: Path) -> list[Table]:
    lines = io.StringIO(read_text(path, LIMIT_MB), newline="").readlines()
    start, delimiter, header = _header(lines, path)
    reader = csv.reader(lines[start:], delimiter=delimiter, skipinitialspace=True)
    tables: dict[tuple[str, str], dict[str, str | None]] = {}
    places: dict[tuple[str, str], dict[str, int]] = {}
    last = start
    try:
        titles = next(reader)
        for cells in chain([titles], reader):
            first, last = last + 1, start + reader.line_num
            if first < last and not _quotes_close(lines[first - 1 : last], delimiter):
                raise VocabError("a quote is not closed. Close or remove it.", f"{path}:{first}")
            if not "".join(cells).strip() or cells == titles:
                continue
            if header[-1] == "data_type" and "(" in "".join(cells[len(header) - 1 : len(header)]):
                cells[len(header) - 1 :] = [",".join(cells[len(header) - 1 :])]  # decimal(9,2), unquoted
            row = dict(zip(header, (cell.strip() for cell in cells), strict=False))
            if not row.get("model") or not row.get("column") or any(cells[len(header) :]):
                raise csv.Error("the row does not have one model and one column")
            key = (row.get("schema", ""), row["model"])
            places.setdefault(key, {})[row["column"]] = last
            columns = tables.setdefault(key, {})
            columns[row["column"]] = row.get("data_type") or columns.get(row["column"])
    except csv.Error as error:
        raise VocabError(f"{error}. Mend or remove it.", f"{path}:{start + reader.line_num}") from None
    if not tables:
        raise VocabError("the file lists no columns. Add a row per column below the header.", path)
    shared = len({model for _, model in tables}) < len(tables)
    return [
        Table(".".join(key) if shared else key[1], as_columns(types), lines=places[key])
        for key, types in tables.items()
    ]


def _quotes_close(row: list[str], delimiter: str) -> bool:
    """A cell may span lines, as a comment does; but a stray quote would swallow the rows below it."""
    try:
        return bool(list(csv.reader(row, delimiter=delimiter, skipinitialspace=True, strict=True)))
    except csv.Error:
        return False


def _field_names(cells: list[str]) -> list[str]:
    return [_FIELDS.get(re.sub(r"[\s-]+", "_", cell.strip().lower()), "") for cell in cells]


def _header(lines: list[str], path: Path) -> tuple[int, str, list[str]]:
    """The header's line number, its separator and its fields; a title may stand above it."""
    for number, line in enumerate(lines[:_HEADER_LINES]):
        for delimiter in ",;\t|":
            header = _field_names(line.replace('"', "").split(delimiter))
            if "model" in header and "column" in header:
                return number, delimiter, header
    raise VocabError("there is no header. Start the file with the line: model,column,data_type", f"{path}:1")
