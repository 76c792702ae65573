"""`--select` on a column list, whose tables have a name and nothing else."""

import re
from collections.abc import Sequence

from dbt_vocab.errors import VocabError, suggest
from dbt_vocab.project.tables import Table
from dbt_vocab.vocabulary.scope import scope_regex


def select_tables(tables: list[Table], selectors: Sequence[str]) -> list[Table]:
    """All of them if there is no selector. Each selector must match something."""
    chosen: set[str] = set()
    for selector in selectors:
        try:
            regex = re.compile(scope_regex([selector]))
        except ValueError as error:
            raise VocabError(f'"{selector}" {error}', "--select") from None
        labels = [table.label for table in tables]
        found = {label for label in labels for kind in ("", "name:") if regex.match(kind + label.lower())}
        if not found:
            raise VocabError(
                f'"{selector}" matches no name in the list. {suggest(selector, labels)}', "--select"
            )
        chosen |= found
    return [table for table in tables if table.label in chosen or not selectors]
