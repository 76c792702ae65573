"""Get a manifest that describes the project's files as they are now, leaving the user's artifacts alone."""

import os
import re
import shutil
import sys
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from dbt_vocab.errors import VocabError
from dbt_vocab.project import package
from dbt_vocab.project.manifest import Manifest
from dbt_vocab.project.settings import Project

OWN_FOLDER = "vocab"
"""The name of the folders that vocab writes to, below target/, macros/ and tests/."""

_PARSED = (".sql", ".py", ".csv", ".yml", ".yaml", ".md")
_SETTINGS = ("dbt_project.yml", ".dbtignore", "vars.yml")


def current_manifest(
    project: Project, notify: Callable[[str], None], overlay: Mapping[Path, str] | None = None
) -> Manifest:
    """The newest manifest if it is fresh, else the result of `dbt parse`.

    `overlay` holds files, relative to the root, that dbt should see although they are not written yet.
    """
    written = newest_manifest(project)
    if written and is_fresh(project, manifest := Manifest.read(written)):
        return manifest
    notify(f"The manifest is {'stale' if written else 'missing'}: running dbt parse.")
    run_dbt(project, ["parse"], project.target_dir / OWN_FOLDER, overlay)
    return Manifest.read(project.target_dir / OWN_FOLDER / "manifest.json")


def newest_manifest(project: Project) -> Path | None:
    """That of the user's last dbt command, or of vocab's last parse."""
    paths = (project.target_dir / folder / "manifest.json" for folder in ("", OWN_FOLDER))
    return max(filter(Path.is_file, paths), key=lambda path: path.stat().st_mtime_ns, default=None)


def is_fresh(project: Project, manifest: Manifest) -> bool:
    """False if a file was added, changed or removed since dbt wrote the manifest."""
    written = manifest.path.stat().st_mtime_ns
    nodes = [*manifest.nodes.values(), *manifest.disabled.values()]
    packages = {**project.installed_packages(), project.name: project}
    if manifest.raw["metadata"].get("project_name") != project.name:
        return False
    for name in {*packages, *(node.package for node in nodes)} - {package.NAME}:
        if name not in packages:
            return False
        own = [node for node in nodes if node.package == name]
        patches = (str(node.raw["patch_path"]).split("://")[-1] for node in own if node.raw.get("patch_path"))
        unseen = {node.path for node in own} | {patch.replace("\\", "/") for patch in patches}
        for path, status in _parsed_files(packages[name]):
            # A file that was moved or unpacked into the project keeps its old modification time.
            arrived = path not in unseen and not path.endswith(_SETTINGS)
            if max(status.st_mtime_ns, status.st_ctime_ns if arrived else 0) > written:
                return False
            unseen.discard(path)
        if any(not (packages[name].root / path).exists() for path in unseen):
            return False
    return True


def run_dbt(
    project: Project, arguments: list[str], output: Path, overlay: Mapping[Path, str] | None = None
) -> None:
    """Run the user's dbt on a mirror of the project that has the vocab package, writing to `output`."""
    import subprocess
    import tempfile

    program = shutil.which("dbt") or shutil.which("dbt", path=Path(sys.executable).parent)
    if program is None:
        raise VocabError(f"dbt is not on PATH. Activate its environment, or run `dbt {arguments[0]}` first.")
    options = ["--target-path", str(output.resolve()), "--log-path", str(output.resolve())]
    options += ["--profiles-dir", str(project.profiles_dir.resolve())] if project.profiles_dir else []
    options += ["--target", project.target] if project.target else []
    # dbt would send usage statistics for a command that the user did not type.
    environment = os.environ | {"DO_NOT_TRACK": "1", "DBT_USE_COLORS": "false", "DBT_WRITE_JSON": "true"}
    if not project.profiles_dir and (project.root / "profiles.yml").is_file():
        options += ["--profiles-dir", str(project.root.resolve())]
    with tempfile.TemporaryDirectory(prefix="vocab-") as temporary:
        # As deep as the project itself, so that a path such as ../shared_models stays inside.
        folder = str(Path(temporary, *project.root.resolve().parts[1:]))
        _mirror(project, Path(folder), overlay or {})
        result = subprocess.run(
            [program, *arguments, "--project-dir", folder, *options],
            cwd=project.root,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        )
    if result.returncode:
        said = re.sub(r"(?m)^\d\d:\d\d:\d\d +", "", result.stdout).replace(folder, str(project.root))
        tail = "\n".join(f"  {line}" for line in said.strip().splitlines()[-20:])
        raise VocabError(f"`dbt {arguments[0]}` failed. Mend what it reports, then try again.\n{tail}")


def _parsed_files(project: Project) -> Iterator[tuple[str, os.stat_result]]:
    """Each file that dbt parses, but for those that vocab generates."""
    generated = {
        project.root / f / OWN_FOLDER for kind in ("macro", "test", "docs") for f in project.folders(kind)
    }
    yield from ((name, (project.root / name).stat()) for name in _SETTINGS if (project.root / name).exists())
    for folder in project.resource_folders:
        for parent, children, names in os.walk(project.root / folder):
            here = Path(parent)
            children[:] = [child for child in children if here / child not in generated]
            prefix = Path(os.path.relpath(here, project.root)).as_posix()
            for name in names:
                if name.endswith(_PARSED) and not name.startswith("."):
                    yield f"{prefix}/{name}", (here / name).stat()


def _mirror(project: Project, mirror: Path, overlay: Mapping[Path, str]) -> None:
    """Link the project into `mirror`, copying the folders that the overlay writes to."""
    root, written = project.root.resolve(), {path.parts[0] for path in overlay}
    written &= {
        folder.parts[0] for folder in project.resource_folders if folder.parts[:1] not in ((), ("..",))
    } | {path.name for path in overlay if len(path.parts) == 1}
    installed = project.packages_dir.resolve()
    mirror.mkdir(parents=True, exist_ok=True)
    for folder in project.resource_folders:
        if folder.parts[:1] == ("..",) and (root / folder).is_dir():
            link = Path(os.path.normpath(mirror / folder))
            link.parent.mkdir(parents=True, exist_ok=True)
            _link((root / folder).resolve(), link)
    for entry in root.iterdir():
        if entry.name in written and entry.is_dir():
            shutil.copytree(entry, mirror / entry.name, ignore_dangling_symlinks=True)
        elif entry.name not in written and not installed.is_relative_to(entry.resolve()):
            _link(entry, mirror / entry.name)
    for path, text in overlay.items():
        if path.parts[0] in written:
            (mirror / path).parent.mkdir(parents=True, exist_ok=True)
            (mirror / path).write_text(text, encoding="utf-8", newline="")

    import yaml

    # The mirror has a packages folder of its own, wherever the project keeps its one.
    (mirror / "dbt_project.yml").unlink()
    config = project.config | {"packages-install-path": ".vocab_packages"}
    (mirror / "dbt_project.yml").write_text(yaml.safe_dump(config, sort_keys=False), encoding="utf-8")
    (mirror / ".vocab_packages").mkdir()
    packages = {name: found.root for name, found in project.installed_packages().items()}
    for name, folder in (packages | {package.NAME: package.bundled_package()}).items():
        _link(folder.resolve(), mirror / ".vocab_packages" / name)


def _link(source: Path, link: Path) -> None:
    try:
        link.symlink_to(source, target_is_directory=source.is_dir())
    except OSError:  # Windows allows links in developer mode alone.
        (shutil.copytree if source.is_dir() else shutil.copy2)(source, link)
