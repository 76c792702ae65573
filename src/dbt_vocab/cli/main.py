"""The `vocab` command."""

import gc
import os
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from dbt_vocab.errors import VocabError, suggest

COULD_NOT_RUN = 2


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(path.stem for path in (Path(__file__).parent / "commands").glob("[a-z]*.py"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = import_module(f"dbt_vocab.cli.commands.{cmd_name}").command
        return command

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        known = self.list_commands(ctx)
        if args[0] not in known and not ctx.resilient_parsing:
            ctx.fail(f'There is no command "{args[0]}". {suggest(args[0], known)}')
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except VocabError as error:
            click.echo(str(error), err=True)
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        except OSError as error:
            click.echo(f"{error.filename}: {error.strerror}. Check the path and its permissions.", err=True)
        except KeyboardInterrupt:
            click.echo("Interrupted. No file is half written.", err=True)
        raise click.exceptions.Exit(COULD_NOT_RUN)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="dbt-vocab")
def main() -> None:
    """Make column names contracts. Exits 0 when clean, 1 on findings, 2 when it could not run.

    \b
    Example:
      vocab init --baseline && vocab generate && dbt deps && dbt build
    """


def run() -> None:
    """Nearly all that a command makes lives until the exit, so frequent garbage collections are waste."""
    gc.set_threshold(200_000)
    try:
        main()
    finally:
        gc.freeze()
