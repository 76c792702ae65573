"""The options that several commands share, so that each means the same everywhere."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from dbt_vocab.project.settings import Project
    from dbt_vocab.vocabulary.model import Vocabulary

Command = Callable[..., Any]
FOLDER = click.Path(file_okay=False, path_type=Path)
FILE = click.Path(dir_okay=False, path_type=Path)

vocab = click.option(
    "--vocab", "vocab_file", type=FILE, help="The vocabulary. Default: the project's vocab.yml."
)
columns = click.option(
    "--columns", "columns_file", type=FILE, help="Read a CSV of model,column,data_type, not a dbt project."
)
check = click.option("--check", is_flag=True, help="Write nothing; show a diff and exit 1 if out of date.")
select = click.option(
    "--select",
    "-s",
    multiple=True,
    callback=lambda _context, _option, values: [word for value in values for word in value.split()],
    help="Only these tables: a name or, in dbt, path:, tag:, package: or source:. Takes globs; repeatable.",
)


def output_format(*more: str) -> Callable[[Command], Command]:
    choice = click.Choice(["text", "json", *more], case_sensitive=False)
    return click.option(
        "--format", "output_format", type=choice, default="text", help="How to print results."
    )


def output(text: str, kind: click.Path = FILE) -> Callable[[Command], Command]:
    return click.option("--output", "-o", "output_path", type=kind, help=text)


def _dbt_option(name: str, *aliases: str, text: str, kind: Any = FOLDER) -> Callable[[Command], Command]:
    variable = name.upper().replace("-", "_")
    variables = [f"DBT_ENGINE_{variable}", f"DBT_{variable}"]
    return click.option(
        f"--{name}", *aliases, type=kind, envvar=variables, help=f"{text} [env: DBT_{variable}]"
    )


def project_dir(command: Command) -> Command:
    """Add --project-dir, and pass it on as a `project`, with any of dbt's other options."""

    @_dbt_option(
        "project-dir",
        text="The dbt project. Default: this folder, or the nearest above it.",
        kind=click.Path(exists=True, file_okay=False, path_type=Path),
    )
    @wraps(command)
    def with_project(project_dir: Path | None, **rest: Any) -> Any:
        from dbt_vocab.project.settings import Project

        above = (Path(*[".."] * height) for height in range(len(Path.cwd().parts)))
        root = project_dir or next((path for path in above if Project(path).exists), Path())
        given = {name: rest.pop(name, None) for name in ("profiles_dir", "target", "target_path")}
        return command(project=Project(root, **given), **rest)

    return with_project


def project(command: Command) -> Command:
    """For a command that reads dbt's artifacts, or calls dbt."""
    for option in (
        _dbt_option("target-path", text="Where dbt writes its artifacts."),
        _dbt_option("target", "-t", text="The target to use if dbt has to be called.", kind=str),
        _dbt_option("profiles-dir", text="Where dbt finds profiles.yml."),
    ):
        command = option(command)
    return project_dir(command)


def vocabulary_path(project: "Project", vocab_file: Path | None) -> Path:
    if vocab_file:
        return vocab_file
    usual, other = project.root / "vocab.yml", project.root / "vocab.yaml"
    return other if other.exists() and not usual.exists() else usual


def load_vocabulary(project: "Project", vocab_file: Path | None) -> "Vocabulary":
    from dbt_vocab.vocabulary.load import load

    return load(vocabulary_path(project, vocab_file))
