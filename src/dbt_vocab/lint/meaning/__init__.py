"""The rules of meaning: what the SQL does with a column, held against what its name says."""

from collections.abc import Callable, Sequence

from dbt_vocab.findings import Report, Unchecked
from dbt_vocab.project.manifest import Manifest, Node
from dbt_vocab.project.settings import Project
from dbt_vocab.vocabulary.model import Vocabulary


def meaning_findings(
    project: Project,
    manifest: Manifest,
    vocabulary: Vocabulary,
    nodes: Sequence[Node],
    notify: Callable[[str], None],
) -> Report:
    """Exceptions and the baseline are for the caller to apply."""
    return Report(unchecked=[Unchecked(node.label, "its SQL is not traced") for node in nodes])
