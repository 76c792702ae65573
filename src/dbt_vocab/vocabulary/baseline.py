"""The baseline: findings that a team accepts for now, kept beside its vocabulary."""

from pathlib import Path

import msgspec

from dbt_vocab.errors import VocabError
from dbt_vocab.files import read_text

FORMAT = 1
LIMIT_MB = 100

Baseline = dict[str, dict[str, list[str]]]
"""Rule ids by lower-cased model label and column; the column is "" for a finding about the model."""


class _Stored(msgspec.Struct, forbid_unknown_fields=True):
    format: int
    findings: Baseline


def baseline_path(vocabulary_path: Path) -> Path:
    return vocabulary_path.with_name(f"{vocabulary_path.stem}.baseline.json")


def read_baseline(path: Path) -> Baseline:
    if not path.exists():
        return {}
    fix = "Restore it from git, or remove it and run `vocab lint --update-baseline`."
    try:
        stored = msgspec.json.decode(read_text(path, LIMIT_MB), type=_Stored)
    except (msgspec.DecodeError, RecursionError) as error:
        raise VocabError(f"this is no readable baseline ({error}). {fix}", path) from None
    if stored.format != FORMAT:
        raise VocabError(f"the baseline has format {stored.format}. Upgrade dbt-vocab to read it.", path)
    return {m.lower(): {c.lower(): r for c, r in columns.items()} for m, columns in stored.findings.items()}
