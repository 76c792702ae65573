"""The tables to lint: a dbt project's, or those of a column list."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from dbt_vocab.errors import VocabError
from dbt_vocab.project.column_list_selection import select_tables
from dbt_vocab.project.drift import Artifacts, best_artifacts
from dbt_vocab.project.manifest import Node, select
from dbt_vocab.project.settings import Project
from dbt_vocab.project.tables import Table
from dbt_vocab.vocabulary.model import Vocabulary
from dbt_vocab.vocabulary.scope import scope_regex

EVERY_MODEL = "*"
"""The model of an `Unchecked` that concerns the whole project."""


class Subject(NamedTuple):
    tables: list[Table]
    others: set[str] | None
    """Lower-cased labels of the governed tables that are left out; None if there could be any."""
    artifacts: Artifacts | None = None
    columns_file: Path | None = None

    @property
    def nodes(self) -> list[Node]:
        return [table.node for table in self.tables if table.node]


def project_subject(
    project: Project, vocabulary: Vocabulary, selectors: Sequence[str], notify: Callable[[str], None]
) -> Subject:
    artifacts = best_artifacts(project, notify)
    governed = artifacts.manifest.governed(vocabulary, with_disabled=True)
    nodes = [node for node in governed if node.enabled]
    if selectors:
        chosen = set(select(list(artifacts.manifest.nodes.values()), selectors))
        nodes = [node for node in nodes if node in chosen]
    if not nodes:
        problem = "nothing is both enabled and governed" + " among what --select picks" * bool(selectors)
        raise VocabError(f"{problem}. Widen `applies_to`.", vocabulary.path)
    # A model that is disabled here may be enabled under another target.
    others = {node.label.lower() for node in governed} if artifacts.fresh and not selectors else None
    return Subject(artifacts.tables(nodes), others, artifacts)


def column_list_subject(
    path: Path, project: Project, vocabulary: Vocabulary, selectors: Sequence[str]
) -> Subject:
    """A list has names alone, so `applies_to` has no say. Beside a dbt project it may be a part of it."""
    from dbt_vocab.project.column_list import read_column_list

    tables = select_tables(read_column_list(path), selectors)
    left_out = re.compile(scope_regex(vocabulary.spec.exclude)).match
    chosen = [t for t in tables if not any(left_out(kind + t.label.lower()) for kind in ("", "name:"))]
    if not chosen:
        raise VocabError("`exclude` leaves nothing to govern. Narrow it.", vocabulary.path)
    return Subject(chosen, None if selectors or project.exists else set(), columns_file=path)
