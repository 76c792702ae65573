"""A text file, which may be gzipped, as Python and DuckDB each read it."""

import codecs
import gzip
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import NamedTuple, TextIO

from dbt_vocab.check.database import path_literal
from dbt_vocab.errors import VocabError
from dbt_vocab.files import first_bytes

NOT_UTF8 = (
    "the text is not UTF-8. Name its encoding with --encoding, such as cp1252 for a western European "
    "spreadsheet, or save it as UTF-8."
)
UTF8 = "utf-8-sig"


class TextFile(NamedTuple):
    path: Path
    """The user's file, which messages name."""
    content: Path
    encoding: str
    gzipped: bool

    @classmethod
    def of(cls, path: Path, encoding: str | None) -> "TextFile":
        gzipped = first_bytes(path).startswith(b"\x1f\x8b")
        marked = first_bytes(path).startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        try:
            "".encode(encoding or "utf-8")
            name = codecs.lookup(encoding or ("utf-16" if marked else "utf-8")).name
        except LookupError:
            raise VocabError(f'"{encoding}" is no encoding. Try cp1252 or utf-16.', "--encoding") from None
        return cls(path, path, UTF8 if name == "utf-8" else name, gzipped)

    @property
    def arguments(self) -> str:
        """The first arguments of one of DuckDB's readers."""
        compression = "gzip" if self.gzipped else "uncompressed"
        return f"{path_literal(self.content)}, compression = '{compression}', hive_partitioning = false"

    @contextmanager
    def open(self) -> Iterator[TextIO]:
        try:
            opener = gzip.open if self.gzipped else open
            with opener(self.content, "rt", encoding=self.encoding, newline="") as text:
                yield text
        except UnicodeError:
            wrong = f"the text is not {self.encoding}. Name its encoding with --encoding."
            raise VocabError(NOT_UTF8 if self.encoding == UTF8 else wrong, self.path) from None
        except (EOFError, gzip.BadGzipFile, zlib.error):
            raise VocabError("the gzip data is broken or cut short. Get the file anew.", self.path) from None

    def as_utf8(self, scratch: Path) -> "TextFile":
        """DuckDB reads few other encodings without an extension."""
        return self if self.encoding == UTF8 else self.copy(scratch, lambda text: text)

    def copy(self, scratch: Path, lines: Callable[[TextIO], Iterable[str]]) -> "TextFile":
        with self.open() as text, NamedTemporaryFile("wb", dir=scratch, delete=False) as copy:
            copy.writelines(line.encode() for line in lines(text))
        return TextFile(self.path, Path(copy.name), UTF8, gzipped=False)
