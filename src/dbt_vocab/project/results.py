"""What dbt did: run_results.json and sources.json."""

import re
from datetime import datetime, timedelta, timezone
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct, field

from dbt_vocab.files import read_bytes
from dbt_vocab.project.artifacts import LIMIT_MB, Kind, broken, read_artifact
from dbt_vocab.project.manifest import Manifest
from dbt_vocab.project.settings import Project

FRESHNESS = "source freshness"
RUN_COMMANDS = ("build", "run", "test", "seed", "snapshot", "retry", "clone")
"""`compile`, `show` and `docs generate` also write run_results.json, but build and test nothing."""

_NOTE = re.compile(r"^\s*-- vocab:findings (.*)", re.MULTILINE)
_EMPTIED = re.compile(r"\(select \* from \S+ limit 0\)")


class Noted(NamedTuple):
    column: str
    rule: str
    n_failing: int | None
    severity: str
    message: str


class Note(Struct):
    """The line in which a vocab test's compiled SQL says what it found."""

    findings: list[Noted]
    rows: int | None = None
    columns: list[tuple[str, str | None]] | None = None


class Timing(Struct):
    name: str
    started_at: datetime | None = None
    completed_at: datetime | None = None


class Result(Struct):
    unique_id: str
    status: str
    execution_time: float | None = None
    timing: list[Timing] = field(default_factory=list)
    failures: int | None = None
    message: str | None = None
    adapter_response: dict[str, Any] | None = None
    compiled_code: str | None = None
    max_loaded_at_time_ago_in_s: float | None = None

    def __post_init__(self) -> None:
        self.status = self.status.lower()

    @property
    def is_test(self) -> bool:
        return self.unique_id.startswith(("test.", "unit_test."))

    @property
    def error_kind(self) -> str | None:
        """Such as "Database Error". The rest of dbt's message may quote rows or credentials."""
        found = re.match(r"\s*(\w+ Error)\b", self.message or "")
        return found[1] if found else None

    @property
    def rows_affected(self) -> int | None:
        number = (self.adapter_response or {}).get("rows_affected")
        return number if isinstance(number, int) and number >= 0 else None


class _Metadata(Struct):
    invocation_id: str
    generated_at: datetime
    dbt_version: str = ""


class Run(Struct):
    """One dbt command."""

    metadata: _Metadata
    results: list[Result]
    elapsed_time: float = 0.0
    args: dict[str, Any] = field(default_factory=dict)

    @property
    def id(self) -> str:
        return self.metadata.invocation_id

    @property
    def command(self) -> str:
        return str(self.args.get("which") or "").lower()

    @property
    def finished_at(self) -> datetime:
        return in_utc(self.metadata.generated_at)

    @property
    def started_at(self) -> datetime:
        return self.finished_at - timedelta(seconds=self.elapsed_time)

    @property
    def on_all_rows(self) -> bool:
        return not (self.args.get("empty") or self.args.get("sample"))


def in_utc(moment: datetime) -> datetime:
    """Without a zone, as the history keeps times. dbt's own times are in UTC, whether or not they say so."""
    return moment.astimezone(timezone.utc).replace(tzinfo=None) if moment.tzinfo else moment


def read_runs(project: Project) -> list[Run]:
    """The commands whose results lie in the target folder, oldest first, be they runs or not."""
    runs = []
    if (path := project.target_dir / "run_results.json").exists():
        runs.append(_read(path, "run-results"))
    if (path := project.target_dir / "sources.json").exists():
        freshness = _read(path, "sources")
        freshness.args["which"] = FRESHNESS
        if runs and runs[0].id == freshness.id and runs[0].command in RUN_COMMANDS:
            freshness.metadata.invocation_id += "-freshness"
        runs.append(freshness)
    return sorted(runs, key=lambda run: run.finished_at)


def fill_in_options(run: Run, project: Project, manifest: Manifest) -> None:
    """dbt 2.0 leaves its options out of the results. `--empty` still shows in the SQL of most models."""
    if "empty" not in run.args:
        models = (manifest.nodes.get(result.unique_id) for result in run.results)
        sql = [
            node.raw.get("compiled_code")
            for node in models
            if node and node.raw.get("depends_on", {}).get("nodes")
        ]
        emptied = [bool(_EMPTIED.search(text)) for text in sql if text]
        run.args["empty"] = sum(emptied) > len(emptied) / 2
        run.args.setdefault("target", project.target)


def note_of(project: Project, result: Result, test: dict[str, Any]) -> Note | None:
    """None for a test that is not vocab's, or whose SQL has since been compiled anew."""
    sql = result.compiled_code
    if sql is None and is_vocab_test(test):
        files = (path for path in _compiled_paths(project, test) if path.is_file())
        sql = next((read_bytes(path, LIMIT_MB).decode(errors="replace") for path in files), None)
    found = _NOTE.search(sql or "")
    try:
        return msgspec.json.decode(found[1], type=Note) if found else None
    except msgspec.DecodeError:
        return None


def is_vocab_test(test: dict[str, Any]) -> bool:
    generic = test.get("test_metadata")
    names = (generic.get("namespace"), generic.get("name")) if generic else (test.get("name"),)
    return any(str(name).partition("_")[0] == "vocab" for name in names)


def subject_of(test: dict[str, Any]) -> str:
    """The node that a test is about; the test itself if it reads none."""
    parents: list[str] = (test.get("depends_on") or {}).get("nodes") or []
    # dbt attaches no test to a source, and a `relationships` test has two parents.
    model = str(((test.get("test_metadata") or {}).get("kwargs") or {}).get("model"))
    if source := re.search(r"source\('(.+?)', '(.+?)'\)", model):
        parents = [parent for parent in parents if parent.endswith(f".{source[1]}.{source[2]}")] or parents
    return str(test.get("attached_node") or next(iter(parents), test["unique_id"]))


def _compiled_paths(project: Project, test: dict[str, Any]) -> list[Path]:
    package = project.target_dir / "compiled" / test["package_name"]
    own, name = (str(test.get(key)).replace("\\", "/") for key in ("original_file_path", "path"))
    return [package / own / name, package / own, package / name]


def _read(path: Path, kind: Kind) -> Run:
    try:
        return msgspec.convert(read_artifact(path, kind), Run, strict=False)
    except msgspec.ValidationError as error:
        raise broken(path, kind, f"a result is incomplete ({error})") from None
