"""The baseline: findings that a team accepts for now, kept beside its vocabulary."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import msgspec

from dbt_vocab.errors import VocabError
from dbt_vocab.files import read_text
from dbt_vocab.findings import Finding

FORMAT = 1
LIMIT_MB = 100

Baseline = dict[str, dict[str, list[str]]]
"""Rule ids by lower-cased model label and column; the column is "" for a finding about the model."""


class Entry(NamedTuple):
    """One accepted finding, spelled as in `Baseline`."""

    model: str
    column: str
    rule: str

    @classmethod
    def of(cls, finding: Finding) -> "Entry":
        return cls(finding.model.lower(), (finding.column or "").lower(), finding.rule)


class _Stored(msgspec.Struct):
    format: int
    findings: msgspec.Raw = msgspec.Raw(b"null")
    """Read only once the format is known."""


def baseline_path(vocabulary_path: Path) -> Path:
    return vocabulary_path.with_name(f"{vocabulary_path.stem}.baseline.json")


def read_baseline(path: Path) -> Baseline:
    if not path.exists():
        return {}
    fix = "Restore it from git, or remove it and run `vocab lint --update-baseline`."
    try:
        stored = msgspec.json.decode(read_text(path, LIMIT_MB), type=_Stored)
        if stored.format != FORMAT:
            raise VocabError(f"the baseline has format {stored.format}. Upgrade dbt-vocab to read it.", path)
        return as_baseline(entries_of(msgspec.json.decode(stored.findings, type=Baseline)))
    except (msgspec.DecodeError, RecursionError) as error:
        raise VocabError(f"this is no readable baseline ({error}). {fix}", path) from None


def entries_of(baseline: Baseline) -> set[Entry]:
    return {
        Entry(model.lower(), column.lower(), rule.lower())
        for model, columns in baseline.items()
        for column, rules in columns.items()
        for rule in rules
    }


def as_baseline(entries: Iterable[Entry]) -> Baseline:
    baseline: Baseline = {}
    for model, column, rule in sorted(entries):
        baseline.setdefault(model, {}).setdefault(column, []).append(rule)
    return baseline


def baseline_text(baseline: Baseline) -> str:
    """A line per column, so that a review shows what was accepted and branches merge."""

    def text(value: object) -> str:
        return json.dumps(value, ensure_ascii=False)

    def block(lines: Iterable[str], indent: str) -> str:
        body = ",\n".join(f"{indent}  {line}" for line in lines)
        return f"{{\n{body}\n{indent}}}" if body else "{}"

    models = (
        f"{text(model)}: " + block((f"{text(c)}: {text(rules)}" for c, rules in columns.items()), "    ")
        for model, columns in baseline.items()
    )
    return block([f'"format": {FORMAT}', f'"findings": {block(models, "  ")}'], "") + "\n"
