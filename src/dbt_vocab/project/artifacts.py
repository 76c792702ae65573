"""Read dbt's JSON artifacts, and refuse a broken one with the command that writes it anew."""

import re
from pathlib import Path
from typing import Any, Literal

import msgspec

from dbt_vocab.errors import VocabError
from dbt_vocab.files import read_bytes

Kind = Literal["manifest", "catalog", "run-results", "sources"]
LIMIT_MB = 2000

# The schema version that dbt 1.10 to 2.0 write, the command that writes it, and a key that it must have.
_KINDS: dict[Kind, tuple[int, str, str, type]] = {
    "manifest": (12, "dbt parse", "nodes", dict),
    "catalog": (1, "dbt docs generate", "nodes", dict),
    "run-results": (6, "dbt build", "results", list),
    "sources": (3, "dbt source freshness", "results", list),
}


def broken(path: Path, kind: Kind, problem: str) -> VocabError:
    return VocabError(f"{problem}. Run `{_KINDS[kind][1]}` with dbt 1.10 or later to write it anew.", path)


def read_artifact(path: Path, kind: Kind) -> dict[str, Any]:
    version, _, key, key_type = _KINDS[kind]
    if not path.is_file():
        raise broken(path, kind, "the file is missing")
    try:
        data = msgspec.json.decode(read_bytes(path, LIMIT_MB).removeprefix(b"\xef\xbb\xbf"))
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise broken(path, kind, f"the file is broken or cut short ({error})") from None
    metadata = data.get("metadata") if isinstance(data, dict) else None
    schema = metadata.get("dbt_schema_version") if isinstance(metadata, dict) else None
    found = re.search(rf"/{kind}/v(\d+)", str(schema))
    if not found or not isinstance(data.get(key), key_type):
        raise broken(path, kind, f"this is not a dbt {kind} file")
    if int(found[1]) != version:
        raise broken(path, kind, f"this is {kind} v{found[1]}, and vocab reads v{version}")
    return dict(data)
