"""A generated file says so in its first line. No other file is ever overwritten or removed."""

from collections.abc import Iterable
from pathlib import Path

from dbt_vocab.errors import VocabError

_COMMENTS = {".sql": "{{# {} #}}", ".md": "<!-- {} -->", ".yml": "# {}"}


def stamp(path: Path, text: str) -> str:
    return text if text.startswith(_mark(path)) else f"{_mark(path)}\n{text}"


def with_removals(files: dict[Path, str], folders: Iterable[Path]) -> dict[Path, str | None]:
    """The files, and None for each stale one that an earlier run left in the folders."""
    for path in files:
        if path.exists() and not _is_ours(path):
            problem = (
                "vocab did not write this file, and needs its name. Move or rename it; nothing was changed."
            )
            raise VocabError(problem, path)
    found = (path for folder in folders for path in sorted(folder.rglob("*")) if path not in files)
    return {**files, **{path: None for path in found if _is_ours(path)}}


def _mark(path: Path) -> str:
    """It holds the file's name, so a copy that a user keeps beside it is theirs."""
    return _COMMENTS[path.suffix].format(f"{path.name} is written by `vocab generate`. Do not edit it.")


def _is_ours(path: Path) -> bool:
    if path.suffix not in _COMMENTS or not path.is_file():
        return False
    with path.open("rb") as file:
        return _mark(path).encode() in file.readline(1000)
