"""Each model's compiled SQL. A parse or a test run drops it from the manifest, but leaves it on disk."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from dbt_vocab.errors import VocabError
from dbt_vocab.project.artifacts import read_artifact
from dbt_vocab.project.drift import SourceFiles
from dbt_vocab.project.manifest import Manifest, Node
from dbt_vocab.project.parse import OWN_FOLDER, current_manifest, is_fresh, run_dbt
from dbt_vocab.project.settings import Project

_COMPILE = ["compile", "--exclude", *(f"resource_type:{kind}" for kind in ("test", "unit_test", "analysis"))]


class Compiled(NamedTuple):
    sql: str
    path: Path
    """The file that it was found in."""


def has_sql(node: Node) -> bool:
    return node.kind in ("model", "snapshot") and node.raw.get("language") != "python"


def macros_of(manifest: Manifest, node: Node) -> dict[str, dict[str, Any]]:
    """The macros that the node calls, directly or not, by unique id."""
    known, found, callers = manifest.raw.get("macros") or {}, {}, [node.raw]
    for caller in callers:
        for name in (caller.get("depends_on") or {}).get("macros") or []:
            if name in known and name not in found:
                found[name] = known[name]
                callers.append(known[name])
    return found


def compiled_sql(project: Project, manifest: Manifest) -> dict[str, Compiled]:
    """By unique id. SQL from outside the manifest is left out if its model or macros changed after it."""
    nodes = [node for node in manifest.nodes.values() if has_sql(node)]
    found = {n.id: Compiled(sql, manifest.path) for n in nodes if (sql := n.raw.get("compiled_code"))}
    missing = [node for node in nodes if node.id not in found]
    if not missing:
        return found
    folder = manifest.path.parent
    folders = [_own_folder(project), project.target_dir] if _is_own(project, folder) else [folder]
    ran = _from_run_results(folders[-1] / "run_results.json")
    sources = SourceFiles(project, manifest)
    for node in missing:
        files = (place / "compiled" / node.package / node.path for place in folders)
        choices = [Compiled(f.read_text("utf-8", "replace"), f) for f in files if f.is_file()]
        choices += [ran[node.id]] if node.id in ran else []
        newest = max(choices, key=lambda choice: _time(choice.path), default=None)
        edits = _edit_times(sources, manifest, node)
        if newest and not any(_time(newest.path) < edit <= _time(manifest.path) for edit in edits):
            found[node.id] = newest
    return found


def compiled_manifest(
    project: Project, notify: Callable[[str], None], manifest: Manifest | None = None
) -> Manifest:
    """A fresh manifest whose models all have their SQL, from `dbt compile` if need be.

    If dbt cannot compile, the result is merely parsed. `manifest` saves reading that file again.
    """
    own = _own_folder(project) / "manifest.json"
    written = [path for path in (project.target_dir / "manifest.json", own) if path.is_file()]
    for path in sorted(written, key=_time, reverse=True):
        candidate = manifest if manifest and manifest.path == path else Manifest.read(path)
        found = compiled_sql(project, candidate)
        oldest = min({path, *(compiled.path for compiled in found.values())}, key=_time)
        whole = len(found) == sum(map(has_sql, candidate.nodes.values()))
        if whole and is_fresh(project, replace(candidate, path=oldest)):
            return candidate
    notify(f"The compiled SQL is {'stale or incomplete' if written else 'missing'}: running dbt compile.")
    try:
        run_dbt(project, _COMPILE, own.parent)
    except VocabError as error:
        parsed = manifest or current_manifest(project, notify)
        notify(f"{error}\nGoing on with the SQL that is up to date.")
        return parsed
    return Manifest.read(own)


def _own_folder(project: Project) -> Path:
    return project.target_dir / OWN_FOLDER / "compile"


def _is_own(project: Project, folder: Path) -> bool:
    """Whether the folder holds this project's artifacts, and not those of an earlier state."""
    return folder in (project.target_dir, project.target_dir / OWN_FOLDER, _own_folder(project))


def _from_run_results(path: Path) -> dict[str, Compiled]:
    results = read_artifact(path, "run-results")["results"] if path.is_file() else []
    with_sql = (result for result in results if isinstance(result, dict) and result.get("compiled_code"))
    return {str(result.get("unique_id")): Compiled(result["compiled_code"], path) for result in with_sql}


def _edit_times(sources: SourceFiles, manifest: Manifest, node: Node) -> list[int]:
    items = [node.raw, *macros_of(manifest, node).values()]
    paths = {sources.path(item["package_name"], item["original_file_path"]) for item in items}
    return [_time(path) for path in paths if path.is_file()]


def _time(path: Path) -> int:
    return path.stat().st_mtime_ns
