"""JSON Lines. Every key of every record is a column, and the keys of an object are its fields."""

import json
import re
from typing import Any

from dbt_vocab.check.cells import Cell, Cells, Promised, allowed_families
from dbt_vocab.check.database import Database, list_literal, literal
from dbt_vocab.check.text_file import NOT_UTF8, TextFile
from dbt_vocab.errors import VocabError

MAX_DEPTH = 20


def read_cells(database: Database, file: TextFile, promised: Promised) -> Cells:
    records = f"read_json_objects({file.arguments}, format = 'auto')"
    depth = "max(case when strlen(json) > 1000 then regexp_matches(json, '([\\[{][^\\]}]*){200}')::int end)"
    structure, others, deep = database.aggregates(
        ["json_group_structure(json)", "count_if(not starts_with(json, '{'))", depth], records
    )
    if deep:
        raise VocabError("the records are nested too deeply. Flatten them.", file.path)
    if others:
        raise VocabError(
            f"{others:,} of the records are no JSON objects. Write one object a line.", file.path
        )
    keys = json.loads(structure or "null")
    if not isinstance(keys, dict):
        raise VocabError("the file is empty, or its records have no keys. Is it the right file?", file.path)
    pointers: list[str] = []

    def cell(path: tuple[str, ...], shape: Any) -> Cell:
        if len(path) > MAX_DEPTH:
            raise VocabError(f"objects are nested past the limit of {MAX_DEPTH}. Flatten them.", file.path)
        if not path[-1] or "\0" in path[-1]:
            raise VocabError("a key is empty or holds a NUL. Give it a name.", file.path)
        pointer = "".join(f"/{key.replace('~', '~0').replace('/', '~1')}" for key in path)
        rules = promised(path)
        families = allowed_families(rules)
        if families and "json" in families and "string" not in families:
            return Cell(
                path, f"nullif(cast(json_extract(json, {literal(pointer)}) as varchar), 'null')", rules
            )
        pointers.append(pointer)
        text = f"texts[{len(pointers)}]"
        if isinstance(shape, dict) and (families is None or "struct" in families):
            return Cell(path, text, rules, [cell((*path, key), inner) for key, inner in shape.items()])
        return Cell(path, text, rules, may_nest=shape == "JSON" or not isinstance(shape, str))

    top = [cell((key,), shape) for key, shape in keys.items()]
    texts = f"json_extract_string(json, {list_literal(pointers or ['/'])})"
    return Cells(sql=f"(select json, {texts} as texts from {records})", top=top, has_null=True)


def problem(error: Exception) -> str | None:
    """The fault that DuckDB's error tells of."""
    found = re.search(r"Malformed JSON .* at byte \d+ in (?:line|record/value) (\d+): ([^.]*)", str(error))
    if not found:
        return None
    if "UTF-" in found[2]:
        return NOT_UTF8
    return f"this is not valid JSON near record {found[1]} ({found[2]}). Write one whole object a line."
