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


def project(command: Command) -> Command:
    """Add dbt's options, and pass them on as one `project`."""

    def dbt_option(name: str, text: str, kind: Any = FOLDER) -> Callable[[Command], Command]:
        variable = name.upper().replace("-", "_")
        variables = [f"DBT_ENGINE_{variable}", f"DBT_{variable}"]
        return click.option(f"--{name}", type=kind, envvar=variables, help=f"{text} [env: DBT_{variable}]")

    @dbt_option("project-dir", "The dbt project. Default: this folder, or the nearest above it.")
    @dbt_option("profiles-dir", "Where dbt finds profiles.yml.")
    @dbt_option("target", "The dbt target.", str)
    @dbt_option("target-path", "Where dbt writes its artifacts.")
    @wraps(command)
    def with_project(project_dir: Any, profiles_dir: Any, target: Any, target_path: Any, **rest: Any) -> Any:
        from dbt_vocab.project.settings import Project

        above = (Path(*[".."] * height) for height in range(len(Path.cwd().parts)))
        root = project_dir or next((path for path in above if Project(path).exists), Path())
        return command(project=Project(root, profiles_dir, target, target_path), **rest)

    return with_project


def vocabulary_path(project: "Project", vocab_file: Path | None) -> Path:
    if vocab_file:
        return vocab_file
    usual, other = project.root / "vocab.yml", project.root / "vocab.yaml"
    return other if other.exists() and not usual.exists() else usual


def load_vocabulary(project: "Project", vocab_file: Path | None) -> "Vocabulary":
    from dbt_vocab.vocabulary.load import load

    return load(vocabulary_path(project, vocab_file))
