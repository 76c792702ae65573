"""The one writer of text files."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import click

from dbt_vocab.files import replacing

Files = Mapping[Path, str | None]
"""The text that each path should hold; None to remove it."""


def changes(files: Files) -> Files:
    """The files that differ from the disk. Line ends do not count, since git on Windows changes them."""
    return {path: text for path, text in files.items() if _lines(_read(path)) != _lines(text)}


def write(files: Files) -> None:
    """Each file is replaced whole or not at all."""
    for path, text in files.items():
        if text is None:
            path.unlink(missing_ok=True)
            with suppress(OSError):
                path.parent.rmdir()
        else:
            with replacing(path) as temporary:
                temporary.write_bytes(text.encode())


def print_diff(files: Files) -> None:
    from difflib import unified_diff

    colours = {"+": "green", "-": "red", "@": "cyan"}
    for path, text in files.items():
        old, new = _lines(_read(path)), _lines(text)
        before, after = ("/dev/null" if lines is None else path.as_posix() for lines in (old, new))
        diff = unified_diff(old or [], new or [], before, after, lineterm="")
        click.echo("\n".join(click.style(line, fg=colours.get(line[:1])) for line in diff))


def _read(path: Path) -> str | None:
    return path.read_bytes().decode(errors="replace") if path.exists() else None


def _lines(text: str | None) -> list[str] | None:
    return None if text is None else text.replace("\r\n", "\n").removesuffix("\n").split("\n")
