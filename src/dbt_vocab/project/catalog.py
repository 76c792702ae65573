"""The columns that the warehouse had when `dbt docs generate` last ran."""

from operator import itemgetter

from dbt_vocab.project.artifacts import broken, read_artifact
from dbt_vocab.project.settings import Project


def read_catalog(project: Project) -> dict[str, dict[str, str | None]]:
    """Each node's data types by column, in order. Empty if there is no catalog."""
    path = project.target_dir / "catalog.json"
    if not path.is_file():
        return {}
    raw, name_and_type = read_artifact(path, "catalog"), itemgetter("name", "type")
    try:
        return {
            key: dict(
                map(name_and_type, sorted(entry["columns"].values(), key=lambda c: c.get("index") or 0))
            )
            for key, entry in (raw["nodes"] | (raw.get("sources") or {})).items()
        }
    except (KeyError, TypeError, AttributeError) as error:
        raise broken(path, "catalog", f"an entry is incomplete ({error})") from None
