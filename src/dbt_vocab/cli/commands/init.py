import shlex
from pathlib import Path
from typing import TYPE_CHECKING

import click

from dbt_vocab.cli import options, output
from dbt_vocab.errors import VocabError

if TYPE_CHECKING:
    from dbt_vocab.adopt.init.draft import Draft
    from dbt_vocab.project.settings import Project


@click.command("init")
@click.option("--preset", metavar="NAME", help="Start from dbt_labs or stubs, not from the project's habits.")
@options.columns
@options.select
@options.vocab
@options.output_format()
@options.project
def command(
    project: "Project",
    preset: str | None,
    columns_file: Path | None,
    select: list[str],
    vocab_file: Path | None,
    output_format: str,
) -> None:
    """Write a first vocab.yml from the habits that the names already keep.

    It never overwrites a vocabulary. --select becomes the vocabulary's applies_to.

    \b
    Example:
      dbt docs generate && vocab init
    """
    from dbt_vocab.adopt.init.draft import draft, preset_named
    from dbt_vocab.adopt.survey import gather
    from dbt_vocab.cli import writer

    path = options.vocabulary_path(project, vocab_file)
    if path.exists():
        raise VocabError("a vocabulary is here already. Edit it, or name a new file with --vocab.", path)
    preset = preset and preset_named(preset)
    preset_alone = preset and not (columns_file or select or project.exists)
    tables, scope = ([], None) if preset_alone else gather(project, columns_file, select, output.progress)
    name = columns_file.stem if columns_file else project.name if project.exists else path.stem
    result = draft(path, name, tables, scope, preset)
    writer.write({path: result.text})

    step = _next_step(result, project, columns_file, vocab_file)
    if output_format == "json":
        counts = {"terms": result.terms, "checked": result.checked, "flagged": result.flagged}
        output.print_json({"path": path, **counts, "unchecked": result.unchecked, "next": step})
        return
    for line in output.unchecked_lines(result.unchecked):
        click.echo(line)
    fit = f"{result.flagged:,} of {output.count(result.checked, 'column')} break it today"
    click.echo(f"Wrote {path} with {output.count(result.terms, 'term')}; {fit}. Read it, and edit it freely.")
    click.echo(f"Next: {step}")


def _next_step(
    result: "Draft", project: "Project", columns_file: Path | None, vocab_file: Path | None
) -> str:
    given = {"--columns": columns_file, "--vocab": vocab_file}
    given["--project-dir"] = None if Path.cwd().is_relative_to(project.root.resolve()) else project.root
    same = [word for option, path in given.items() if path for word in (option, str(path))]
    return shlex.join(["vocab", "lint", *same, *["--update-baseline"] * bool(result.flagged)])
