"""Results go to stdout and progress to stderr. Colour is for terminals alone."""

from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from dbt_vocab.findings import Finding, Report, Unchecked


def progress(message: str) -> None:
    click.echo(message, err=True)


def print_json(data: object) -> None:
    import msgspec

    click.echo(msgspec.json.format(msgspec.json.encode(data, enc_hook=str)))


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def print_report(report: "Report", output_format: str) -> None:
    if output_format == "json":
        print_json(report)
        return
    lines = [*map(finding_line, report.findings), *unchecked_lines(report.unchecked)]
    click.echo("\n".join([*lines, summary(len(report.findings), report.checked, report.unchecked)]))


def summary(n_findings: int, checked: int, unchecked: list["Unchecked"]) -> str:
    gaps = len({item.model for item in unchecked})
    ending = f"; {count(gaps, 'table')} not fully checked." if gaps else "."
    return f"{count(n_findings, 'finding')} in {count(checked, 'column')}{ending}"


def finding_line(finding: "Finding") -> str:
    place = ":".join(str(part) for part in (finding.file, finding.line) if part)
    severity = click.style(finding.severity, fg="red" if finding.severity == "error" else "yellow")
    subject = ".".join(filter(None, (finding.model, finding.column)))
    advice = f'. Did you mean "{finding.suggestion}"?' if finding.suggestion else ""
    return f"{place + ': ' if place else ''}{severity} [{finding.rule}] {subject} {finding.message}{advice}"


def unchecked_lines(unchecked: list["Unchecked"]) -> list[str]:
    """One line per reason."""
    by_reason: dict[str, list[str]] = {}
    for item in unchecked:
        by_reason.setdefault(item.reason, []).extend(
            [f"{item.model}.{c}" for c in item.columns] or [item.model]
        )
    lines = []
    for reason, names in by_reason.items():
        more = f" and {len(names) - 8:,} more (--format json lists all)" if len(names) > 8 else ""
        lines.append(f"{click.style('unchecked', fg='yellow')} {', '.join(names[:8])}{more}: {reason}")
    return lines
