"""Bounded reads, atomic writes, and what kind a data file is."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from dbt_vocab.errors import VocabError

MEGABYTE = 1024 * 1024


def read_bytes(path: Path, limit_mb: int) -> bytes:
    limit = limit_mb * MEGABYTE
    try:
        if path.stat().st_size <= limit:
            with path.open("rb") as file:
                content = file.read(-1 if path.is_file() else limit + 1)  # A pipe states no size.
            if len(content) <= limit:
                return content
    except OSError as error:
        raise VocabError(f"cannot read the file ({error.strerror}). Check the path.", path) from None
    raise VocabError(f"the file is over the limit of {limit_mb} MB. Is it the right file?", path)


def read_text(path: Path, limit_mb: int) -> str:
    """The file's text with its line ends as they are, less any byte order mark."""
    try:
        return read_bytes(path, limit_mb).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise VocabError("the text is not UTF-8. Save the file as UTF-8.", f"{path}:{line}") from None


def first_bytes(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(16)


def is_database(path: Path) -> bool:
    return first_bytes(path)[8:12] == b"DUCK"


def is_parquet(path: Path) -> bool:
    return first_bytes(path).startswith(b"PAR1")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary path that takes the place of `path` once the block ends without an error."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".vocab-{os.getpid()}.tmp")
    try:
        yield temporary
        if path.exists():
            shutil.copymode(path, temporary)
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)
