"""The option that `record` and `report` share."""

import click

from dbt_vocab.cli.options import FILE

history = click.option(
    "--history",
    "history_file",
    type=FILE,
    envvar="VOCAB_HISTORY",
    help="The history. Default: .vocab/history.duckdb in the project. [env: VOCAB_HISTORY]",
)
