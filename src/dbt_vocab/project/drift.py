"""What has changed in a project since dbt wrote its artifacts."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple

from dbt_vocab.errors import VocabError
from dbt_vocab.project import package
from dbt_vocab.project.artifacts import read_artifact
from dbt_vocab.project.manifest import Manifest, Node
from dbt_vocab.project.parse import current_manifest, newest_manifest
from dbt_vocab.project.settings import Project
from dbt_vocab.project.tables import Table, tables_of

STALE_MANIFEST = "the manifest may not describe the project's files as they are now; run `dbt parse`"
STALE_CATALOG = (
    "the catalog is older than its code or a parent's, and may miss columns; "
    "run `dbt run` and `dbt docs generate`"
)


class Artifacts(NamedTuple):
    project: Project
    manifest: Manifest
    fresh: bool
    """False if the manifest looks stale and dbt could not write a new one."""

    def tables(self, nodes: Iterable[Node]) -> list[Table]:
        """Like `tables_of`, with a gap for each table that the catalog may describe wrongly."""
        tables, changed = tables_of(self.project, nodes), _changed_since_catalog(self.project, self.manifest)
        return [
            table._replace(gap=STALE_CATALOG)
            if table.node and table.node.id in changed and not table.gap and not table.node.enforced
            else table
            for table in tables
        ]


def best_artifacts(project: Project, notify: Callable[[str], None]) -> Artifacts:
    """A fresh manifest if there is one or dbt can write one, else the last that it wrote."""
    if not project.exists:
        alone = replace(project, target_path=project.target_path or Path("target"))
        if (alone.target_dir / "manifest.json").is_file():
            return Artifacts(alone, Manifest.read(alone.target_dir / "manifest.json"), fresh=True)
    try:
        return Artifacts(project, current_manifest(project, notify), fresh=True)
    except VocabError as error:
        newest = newest_manifest(project)
        if newest is None:
            raise
        manifest = Manifest.read(newest)
        notify(f"{error}\nReading {newest} as it is.")
        return Artifacts(project, manifest, fresh=False)


class SourceFiles:
    """Finds the files that a manifest names relative to their packages."""

    def __init__(self, project: Project, manifest: Manifest) -> None:
        self._project, self._own = project, manifest.raw["metadata"].get("project_name")
        self.path = cache(self._path)

    @cached_property
    def _installed(self) -> dict[str, Project]:
        return self._project.installed_packages() if self._project.exists else {}

    def _path(self, package_name: str, path: str) -> Path:
        """`path` may be a `patch_path`, which names its own package."""
        package_name, _, path = (path if "://" in path else f"{package_name}://{path}").partition("://")
        root = self._project.root
        if package_name != self._own:
            installed = self._installed.get(package_name)
            root = installed.root if installed else root / "dbt_packages" / package_name
        return root / path.replace("\\", "/")


def _changed_since_catalog(project: Project, manifest: Manifest) -> set[str]:
    """The ids of what changed, and of all that is built on it: `select *` passes a new column on."""
    catalog = project.target_dir / "catalog.json"
    if not catalog.is_file():
        return set()
    written, files = catalog.stat().st_mtime_ns, SourceFiles(project, manifest)
    items = {node.id: node.raw for node in manifest.nodes.values() if node.kind != "source"}
    items |= {
        key: macro
        for key, macro in (manifest.raw.get("macros") or {}).items()
        if macro["package_name"] != package.NAME
    }
    at_catalog, text_of = cache(lambda: _code_at_catalog(catalog, manifest)), cache(_text)

    def has_changed(key: str, item: dict[str, Any]) -> bool:
        path = files.path(item["package_name"], item["original_file_path"])
        whole_file = key.startswith("model.")
        try:
            newer = path.stat().st_mtime_ns > written
        except OSError:  # Artifacts may come without the project's files.
            return False
        # A checkout or a copy gives files new times, so the text decides where it is known.
        code = at_catalog().get(key) if newer else _code(item) * whole_file
        if not code:
            return newer
        return code != text_of(path) if whole_file else code not in text_of(path)

    children: dict[str, list[str]] = {}
    for key, item in items.items():
        depends_on = item.get("depends_on") or {}
        for parent in (*(depends_on.get("nodes") or []), *(depends_on.get("macros") or [])):
            children.setdefault(parent, []).append(key)
    used = (key for key in items if key in children or key in manifest.nodes)
    changed = {key for key in used if has_changed(key, items[key])}
    waiting = list(changed)
    while waiting:
        reached = set(children.get(waiting.pop(), [])) - changed
        changed |= reached
        waiting += reached
    return changed


def _code_at_catalog(catalog: Path, manifest: Manifest) -> dict[str, str]:
    """Code by id, from the manifest that dbt wrote together with the catalog."""
    twin = catalog.with_name("manifest.json")
    if not twin.is_file():
        return {}
    raw = manifest.raw if twin == manifest.path else read_artifact(twin, "manifest")
    run = read_artifact(catalog, "catalog")["metadata"].get("invocation_id")
    if run is None or run != raw["metadata"].get("invocation_id"):
        return {}
    items = raw["nodes"] | (raw.get("macros") or {})
    return {key: code for key, item in items.items() if (code := _code(item))}


def _code(item: dict[str, Any]) -> str:
    code = item.get("raw_code") or item.get("macro_sql") or ""
    return "" if code == "--placeholder--" else code.strip().replace("\r", "")  # dbt 2.0 may write that.


def _text(path: Path) -> str:
    return path.read_bytes().decode(errors="replace").strip().replace("\r", "")
