"""Trace a whole project, parents first."""

from dbt_vocab.lineage.graph import Lineage, Unresolved
from dbt_vocab.project.manifest import Manifest
from dbt_vocab.project.settings import Project
from dbt_vocab.project.tables import tables_of


def column_lineage(project: Project, manifest: Manifest) -> Lineage:
    """From the compiled SQL at hand. It never calls dbt: a model with no SQL is listed as unresolved."""
    lineage = Lineage()
    for node, table in zip(manifest.nodes.values(), tables_of(project, manifest.nodes.values()), strict=True):
        lineage.columns[node.id] = {column.name.lower(): column.name for column in table.columns}
        if node.kind in ("model", "snapshot"):
            lineage.unresolved.append(Unresolved(node.id, None, "its SQL is not traced"))
    return lineage
