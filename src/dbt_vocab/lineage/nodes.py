"""What the manifest says of whole nodes: how they are linked, and which sources must be fresh."""

from collections.abc import Iterable, Mapping
from typing import Any

from dbt_vocab.project.manifest import Manifest, Node


def parent_ids(item: dict[str, Any]) -> list[str]:
    """Of any entry in the manifest: a table, a test, an exposure or a metric."""
    return list(dict.fromkeys((item.get("depends_on") or {}).get("nodes") or []))


def parents_of(manifest: Manifest, node: Node) -> list[Node]:
    return [manifest.nodes[key] for key in parent_ids(node.raw) if key in manifest.nodes]


def has_freshness(node: Node) -> bool:
    limits = node.raw.get("freshness") or (node.raw.get("config") or {}).get("freshness") or {}
    return node.kind == "source" and any(
        (limits.get(key) or {}).get("count") is not None for key in ("warn_after", "error_after")
    )


def reachable(start: Iterable[str], links: Mapping[str, Iterable[str]]) -> set[str]:
    """The start, and all that the links lead to from it."""
    queue = list(start)
    seen = set(queue)
    for key in queue:
        new = [other for other in links.get(key, ()) if other not in seen]
        seen.update(new)
        queue += new
    return seen
