"""The options that say how a text file of data is written."""

from functools import wraps
from typing import Any

import click

from dbt_vocab.cli.options import Command


def text_format(command: Command) -> Command:
    """Add the options, and pass them on as one `text_format`."""

    @click.option(
        "--encoding", metavar="NAME", help="The encoding, such as cp1252, of a file that is not UTF-8."
    )
    @click.option(
        "--delimiter", metavar="CHAR", help='The mark between fields, or "tab". Default: from the file.'
    )
    @click.option(
        "--header-line",
        type=click.IntRange(1),
        metavar="N",
        help="The line of the column names. Default: below any title.",
    )
    @click.option("--decimal", type=click.Choice(".,"), help="The decimal mark. Default: from the values.")
    @click.option(
        "--date-format",
        metavar="FORMAT",
        help="How dates are written, such as %d/%m/%Y. Default: from the values.",
    )
    @click.option(
        "--null", "nulls", multiple=True, metavar="WORD", help="A word that means null. Repeatable."
    )
    @wraps(command)
    def with_text_format(nulls: tuple[str, ...], **rest: Any) -> Any:
        from dbt_vocab.check import TextFormat

        names = ("encoding", "delimiter", "header_line", "decimal", "date_format")
        given = TextFormat(nulls=nulls or None, **{name: rest.pop(name) for name in names})
        return command(text_format=given, **rest)

    return with_text_format
