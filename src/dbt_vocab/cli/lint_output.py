"""A lint report as text, JSON or GitHub annotations."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

import click

from dbt_vocab.cli import output

if TYPE_CHECKING:
    from dbt_vocab.findings import Finding
    from dbt_vocab.lint.run import LintReport


def print_lint(report: "LintReport", output_format: str) -> None:
    if output_format == "json":
        output.print_json(report)
        return
    notes = output.unchecked_lines(report.unchecked)
    for entry in report.stale:
        label, subject = click.style("stale", fg="yellow"), output.dotted(entry.model, entry.column)
        notes.append(f"{label} [{entry.rule}] {subject} is in the baseline, but is no finding now")
    if output_format == "github":
        lines = [*map(_annotation, report.findings)]
        lines += [f"::warning title=vocab::{_escaped(click.unstyle(note))}" for note in notes]
    else:
        lines = [*map(output.finding_line, report.findings), *notes]
    click.echo("\n".join([*lines, _summary(report)]))


def _summary(report: "LintReport") -> str:
    more = [f"{report.baselined:,} in the baseline"] if report.baselined else []
    if report.stale:
        more.append(f"{len(report.stale):,} stale, which `vocab lint --update-baseline` drops")
    noun = "new finding" if report.baselined else "finding"
    return output.summary(len(report.findings), report.checked, report.unchecked, *more, noun=noun)


def _annotation(finding: "Finding") -> str:
    """GitHub wants the path from the root of the repository."""
    from msgspec.structs import replace

    file = finding.file and Path(os.path.relpath(finding.file, os.environ.get("GITHUB_WORKSPACE"))).as_posix()
    properties = {"file": file, "line": finding.line, "title": f"vocab {finding.rule}"}
    listed = ",".join(
        f"{key}={_escaped(str(value)).replace(':', '%3A').replace(',', '%2C')}"
        for key, value in properties.items()
        if value
    )
    text = click.unstyle(output.finding_line(replace(finding, file=None, line=None))).partition(" ")[2]
    return f"::{'error' if finding.severity == 'error' else 'warning'} {listed}::{_escaped(text)}"


def _escaped(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")
