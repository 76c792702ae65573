"""What `record` and `report` share."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from dbt_vocab.cli import options

if TYPE_CHECKING:
    from dbt_vocab.project.settings import Project
    from dbt_vocab.vocabulary.model import Vocabulary

history = click.option(
    "--history",
    "history_file",
    type=options.FILE,
    envvar="VOCAB_HISTORY",
    help="The history. Default: .vocab/history.duckdb in the project. [env: VOCAB_HISTORY]",
)


def any_vocabulary(project: "Project", vocab_file: Path | None) -> "Vocabulary | None":
    """Both work for a project that has none yet."""
    wanted = vocab_file or options.vocabulary_path(project, None).exists()
    return options.load_vocabulary(project, vocab_file) if wanted else None
