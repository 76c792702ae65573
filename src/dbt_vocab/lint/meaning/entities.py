"""Which entity an id identifies."""

import re
from collections.abc import Iterable, Iterator

from dbt_vocab.project.manifest import Manifest
from dbt_vocab.vocabulary.model import Vocabulary

ENTITY_LEVEL = "entity"
ID_TERMS = ("id", "key", "sk", "uuid")


class Entities:
    """The terms of the level `entity`, or else the things that the project has a table of."""

    def __init__(self, vocabulary: Vocabulary, manifest: Manifest) -> None:
        self._vocabulary = vocabulary
        terms = [term for term in vocabulary.terms.values() if term.level == ENTITY_LEVEL]
        self.declared = bool(terms)
        self._known = {word.lower(): t.name for t in terms for word in (t.name, *t.spec.synonyms)}
        if not terms:
            self._known = {word: word for node in manifest.nodes.values() for word in _things(node.name)}
        self._related = set(_relationships(manifest))

    def of(self, name: str) -> set[str]:
        """Empty unless the name has an id term. Of `order_line` and `order`, the longer counts."""
        if not any(term.name in ID_TERMS for term in self._vocabulary.read(name).terms):
            return set()
        words, found, start = re.findall(r"[^\W_]+", name), set(), 0
        while start < len(words):
            ends = (end for end in range(len(words), start, -1) if "_".join(words[start:end]) in self._known)
            if end := next(ends, None):
                found.add(self._known["_".join(words[start:end])])
            start = end or start + 1
        return found

    def differing(self, left: Iterable[str], right: Iterable[str]) -> tuple[str, str] | None:
        """An entity of each side, if none of the names that they have gone by shows a common one."""
        if any(frozenset((one, other)) in self._related for one in left for other in right):
            return None
        ours, theirs = ([e for name in names for e in sorted(self.of(name))] for names in (left, right))
        return (
            (ours[0], theirs[0]) if ours and theirs and not self._marks(ours) & self._marks(theirs) else None
        )

    def _marks(self, entities: list[str]) -> set[str]:
        """Tables such as `deals` and `merged_deals` often list the same things, so a shared word is enough."""
        return set(entities) if self.declared else {word for name in entities for word in name.split("_")}


def _things(table: str) -> Iterator[str]:
    """What a table could be a list of: `order_line` for `stg_shop__order_lines`."""
    name = table.lower().rpartition("__")[2]
    name = re.sub(r"^(?:stg|base|int|dim|fct|fact|raw|src|snap)_", "", name)
    yield from (name, name.removesuffix("s"), name.removesuffix("es"), re.sub("ies$", "y", name))


def _relationships(manifest: Manifest) -> Iterator[frozenset[str]]:
    """The pairs of columns that a `relationships` test says hold the same ids."""
    for test in manifest.tests:
        arguments = (test.get("test_metadata") or {}).get("kwargs") or {}
        if "field" in arguments and "to" in arguments:
            yield frozenset(str(arguments.get(key)).strip('"`').lower() for key in ("column_name", "field"))
