"""JSON Lines. Every key of every record is a column, and the keys of an object are its fields."""

import re

from dbt_vocab.check.cells import MAX_COLUMNS, Cell, Cells, Promised, allowed_families
from dbt_vocab.check.database import Database, list_literal, literal
from dbt_vocab.check.text_file import NOT_UTF8, TextFile
from dbt_vocab.errors import VocabError

MAX_DEPTH = 20


def read_cells(database: Database, file: TextFile, promised: Promised) -> Cells:
    """The file is read once for each level of objects, to find its keys."""
    records = f"read_json_objects({file.arguments}, format = 'auto')"
    root = Cell((), "json", [])
    parents, pointers, mixed = [root], [], []
    while parents:
        if len(parents[0].path) == MAX_DEPTH:
            raise VocabError(f"objects are nested past the limit of {MAX_DEPTH}. Flatten them.", file.path)
        found, parents = _keys(database, records, parents), []
        for parent, key, kinds in found:
            if not key or "\0" in key:
                problem = "a record is no JSON object" if key is None else "a key is empty or holds a NUL"
                raise VocabError(f"{problem}. Write one object a line, and give each key a name.", file.path)
            path = (*parent.path, key)
            pointers.append(_pointer(path))
            cell = Cell(
                path, f"texts[{len(pointers)}]", promised(path), may_nest=bool(kinds & {"OBJECT", "ARRAY"})
            )
            parent.fields.append(cell)
            families = allowed_families(cell.rules) or {"struct"}
            if "json" in families and "string" not in families:
                cell.text = f"nullif(cast(json_extract(json, {literal(pointers[-1])}) as varchar), 'null')"
            elif "struct" in families and kinds - {"NULL"} == {"OBJECT"}:
                parents.append(cell)
            elif "struct" in families and "OBJECT" in kinds:
                mixed.append(cell.name)
    if not root.fields:
        raise VocabError("the file is empty, or its records have no keys. Is it the right file?", file.path)
    return Cells(
        sql=f"(select json, json_extract_string(json, {list_literal(pointers)}) as texts from {records})",
        top=root.fields,
        has_null=True,
        gap=f"the fields of {', '.join(mixed)} are not checked, since only some rows hold objects"
        if mixed
        else None,
    )


def problem(error: Exception) -> str | None:
    """The fault that DuckDB's error tells of."""
    found = re.search(r"Malformed JSON .* at byte \d+ in (?:line|record/value) (\d+): ([^.]*)", str(error))
    if not found:
        return None
    if "UTF-" in found[2]:
        return NOT_UTF8
    return f"this is not valid JSON near record {found[1]} ({found[2]}). Write one whole object a line."


def _pointer(path: tuple[str, ...]) -> str:
    return "".join(f"/{key.replace('~', '~0').replace('/', '~1')}" for key in path)


def _keys(database: Database, records: str, parents: list[Cell]) -> list[tuple[Cell, str | None, set[str]]]:
    """Each key of the parents, with the kinds of value that it has. A record that is no object has None."""
    if parents[0].path:
        values = f"json_extract(json, {list_literal(_pointer(parent.path) for parent in parents)})"
        objects = (
            f"from (select unnest(range({len(parents)})) as parent, unnest({values}) as json from {records})"
        )
        objects += " where starts_with(json, '{')"
    else:
        objects = f"select 0 as parent, json from {records}"
    keys = "case when starts_with(json, '{') then json_keys(json) else [null] end"
    lists = f"select parent, {keys} as keys, json_type(json, '$.*') as kinds from ({objects})"
    unnested = "unnest(keys) as key, unnest(kinds) as kind, unnest(range(len(keys))) as place"
    entries = f"select parent, {unnested} from ({lists})"
    distinct = f"select parent, key, kind, min(place) as first from ({entries}) group by all"
    rows = database.rows(
        f"select parent, key, list(kind) from ({distinct}) "
        f"group by all order by parent, min(first), key limit {MAX_COLUMNS + 1}"
    )
    return [(parents[parent], key, set(kinds)) for parent, key, kinds in rows]
