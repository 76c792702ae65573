"""The models, seeds, snapshots and sources of a project."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from dbt_vocab.errors import VocabError, suggest
from dbt_vocab.project.artifacts import broken, read_artifact
from dbt_vocab.vocabulary.model import Vocabulary
from dbt_vocab.vocabulary.scope import ROOT_MODELS, scope_regex

TABLE_KINDS = ("model", "seed", "snapshot", "source")


def label_of(unique_id: str) -> str:
    """How vocab names a node everywhere: `orders`, `orders.v2` or `source:shop.orders`."""
    kind, _, name = unique_id.split(".", 2)
    return f"source:{name}" if kind == "source" else name


@dataclass(frozen=True, eq=False)
class Node:
    id: str
    kind: str
    name: str
    package: str
    path: str
    """Relative to its package's root, with forward slashes."""
    in_root: bool
    enabled: bool
    raw: dict[str, Any]

    @property
    def label(self) -> str:
        return label_of(self.id)

    @property
    def ephemeral(self) -> bool:
        return bool((self.raw.get("config") or {}).get("materialized") == "ephemeral")

    @property
    def enforced(self) -> bool:
        """Whether dbt holds it to a contract, so that its YAML lists every column."""
        return bool(((self.raw.get("config") or {}).get("contract") or {}).get("enforced"))

    @cached_property
    def handles(self) -> list[str]:
        """What selectors match; see vocabulary.scope. A source is picked by `source:` or `tag:` alone."""
        handles = [f"tag:{tag}" for tag in self.raw.get("tags") or []]
        if self.kind == "source":
            handles.append(self.label)
        else:
            handles += [f"name:{self.label}", f"package:{self.package}"]
            handles += [f"path:{self.path}"] if self.in_root else []
            handles += [ROOT_MODELS] if self.in_root and self.kind == "model" else []
        return [handle.lower() for handle in handles]


@dataclass(frozen=True)
class Manifest:
    path: Path
    raw: dict[str, Any]
    nodes: dict[str, Node]
    """The enabled models, seeds, snapshots and sources, by unique id."""
    disabled: dict[str, Node]

    @classmethod
    def read(cls, path: Path) -> "Manifest":
        raw = read_artifact(path, "manifest")
        try:
            enabled = _nodes([*raw["nodes"].values(), *(raw.get("sources") or {}).values()], raw, True)
            others = (item for items in (raw.get("disabled") or {}).values() for item in items)
            disabled = {key: node for key, node in _nodes(others, raw, False).items() if key not in enabled}
        except (KeyError, TypeError, AttributeError) as error:
            raise broken(path, "manifest", f"a node is incomplete ({error})") from None
        return cls(path, raw, enabled, disabled)

    @property
    def adapter(self) -> str:
        return str(self.raw["metadata"].get("adapter_type") or "")

    @cached_property
    def tests(self) -> list[dict[str, Any]]:
        return [item for item in self.raw["nodes"].values() if item["resource_type"] == "test"]

    def governed(self, vocabulary: Vocabulary, with_disabled: bool = False) -> list[Node]:
        """The nodes in `applies_to`. A selector that matches nothing is an error."""
        spec, nodes = vocabulary.spec, [*self.nodes.values(), *self.disabled.values()]
        if spec.applies_to in (None, [ROOT_MODELS]) and not matching(nodes, None):
            packages = sorted({f"package:{node.package}" for node in nodes if node.kind == "model"})
            advice = f"Set `applies_to: [{', '.join(packages)}]`." if packages else "Add a model."
            raise VocabError(f"the project has no models of its own to govern. {advice}", vocabulary.path)
        chosen = select(nodes, spec.applies_to, f"{vocabulary.path}: applies_to")
        left_out = set(matching(chosen, spec.exclude))
        if len(left_out) == len(chosen):
            raise VocabError("`exclude` leaves nothing to govern. Narrow it.", vocabulary.path)
        return [node for node in chosen if node not in left_out and (node.enabled or with_disabled)]


def matching(nodes: Iterable[Node], selectors: Iterable[str] | None) -> list[Node]:
    regex = re.compile(scope_regex(selectors))
    return [node for node in nodes if any(map(regex.match, node.handles))]


def select(nodes: list[Node], selectors: Iterable[str] | None, place: str = "--select") -> list[Node]:
    """Like `matching`, but each selector must match something."""
    for selector in selectors or []:
        try:
            found = matching(nodes, [selector])
        except ValueError as error:
            raise VocabError(f'"{selector}" {error}', place) from None
        if not found and selector != ROOT_MODELS:
            handles = {h.removeprefix("name:") for node in nodes for h in node.handles} - {ROOT_MODELS}
            known = {h.rpartition("/")[0] if h.startswith("path:") else h for h in handles}
            raise VocabError(f'"{selector}" matches nothing. {suggest(selector, sorted(known))}', place)
    return matching(nodes, selectors)


def _nodes(items: Iterable[dict[str, Any]], raw: dict[str, Any], enabled: bool) -> dict[str, Node]:
    tables = (item for item in items if item["resource_type"] in TABLE_KINDS)
    return {
        item["unique_id"]: Node(
            id=item["unique_id"],
            kind=item["resource_type"],
            name=item["name"],
            package=item["package_name"],
            path=item["original_file_path"].replace("\\", "/"),
            in_root=item["package_name"] == raw["metadata"].get("project_name"),
            enabled=enabled,
            raw=item,
        )
        for item in sorted(tables, key=lambda item: item["unique_id"])
    }
