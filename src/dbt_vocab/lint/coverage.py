"""What a run of lint looked at. A baseline entry outside of that is neither stale nor dropped."""

from collections.abc import Collection, Sequence
from typing import get_args

from dbt_vocab.findings import Report
from dbt_vocab.lint.columns import NEED_TYPES
from dbt_vocab.lint.subject import Subject
from dbt_vocab.project.drift import STALE_CATALOG
from dbt_vocab.vocabulary.baseline import Entry
from dbt_vocab.vocabulary.conventions import ColumnRule, MeaningRule, ModelRule

_FROM_ARTIFACTS = ("name", "type", *get_args(ColumnRule))


class Coverage:
    def __init__(self, subject: Subject, extras: Sequence[tuple[Report, Collection[str]]]) -> None:
        self._others = subject.others
        self._tables = {table.label.lower(): table for table in subject.tables}
        self._columns = {(label, c.name.lower()): c for label, t in self._tables.items() for c in t.columns}
        self._extras = [(rules, _blind_spots(report)) for report, rules in extras]

    def includes(self, entry: Entry) -> bool:
        model, name, rule = entry
        asked = [blind for rules, blind in self._extras if rule in rules]
        if rule in get_args(MeaningRule) and not asked:
            return False
        if (table := self._tables.get(model)) is None:
            return self._others is not None and model not in self._others
        if asked and any(not blind & {(model, ""), (model, name)} for blind in asked):
            return True
        if rule in (*get_args(ModelRule), "description") and table.node is None:
            return False
        if not name:
            return rule in get_args(ModelRule)
        if (column := self._columns.get((model, name))) is None:
            return table.gap is None
        typed = bool(column.data_type) and table.gap != STALE_CATALOG
        return rule in _FROM_ARTIFACTS and (typed or rule not in NEED_TYPES)


def _blind_spots(report: Report) -> set[tuple[str, str]]:
    return {(item.model.lower(), name.lower()) for item in report.unchecked for name in item.columns or [""]}
