"""Follow a failure along lineage: up to where it began, and down to whom it hurts."""

from collections.abc import Callable, Iterable
from functools import cache, cached_property

from dbt_vocab.health.dimensions import all_tests, exposure_rows, parents_of, row_of_test
from dbt_vocab.health.incidents import Failure, Incident, Place
from dbt_vocab.health.verdicts import BUILD, TEST_ERROR
from dbt_vocab.lineage.graph import ColumnId, Influence, Lineage
from dbt_vocab.project.manifest import Manifest, label_of

NOT_ABOUT_DATA = ("name", "unchecked")
_OF_SINGLE_VALUES = ("not_null", "min", "max", "values", "pattern", "lookup", "sql", "accepted_values")
_BROKEN_BY_JOINS = ("not_null", "unique")


def reachable(start: Iterable[str], links: dict[str, list[str]]) -> set[str]:
    """The start, and all that the links lead to from it."""
    queue = list(start)
    seen = set(queue)
    for key in queue:
        new = [other for other in links.get(key, ()) if other not in seen]
        seen.update(new)
        queue += new
    return seen


class Causes:
    """Lineage is traced only once a column's failure needs it."""

    def __init__(self, manifest: Manifest, trace: Callable[[], Lineage]) -> None:
        self._manifest, self._trace = manifest, trace
        self._parents = {key: parents_of(node.raw) for key, node in manifest.nodes.items()}
        self._children: dict[str, list[str]] = {}
        for key, parents in self._parents.items():
            for parent in parents:
                self._children.setdefault(parent, []).append(key)
        self.ancestors = cache(lambda node: reachable([node], self._parents))
        self._made_from = cache(lambda column: {column, *self._lineage.upstream([column])})

    def explains(self, cause: Place, effect: Place) -> bool:
        if cause.rule != effect.rule and (cause.rule in NOT_ABOUT_DATA or effect.rule in NOT_ABOUT_DATA):
            return False
        if cause.node_id not in self.ancestors(effect.node_id):
            return False
        if cause.column_name is None or effect.column_name is None:
            alike = cause.rule == effect.rule or (cause.rule, effect.rule) == (BUILD, TEST_ERROR)
            return alike and cause.column_name == effect.column_name
        broken = ColumnId(cause.node_id, cause.column_name)
        inputs = self._made_from(ColumnId(effect.node_id, effect.column_name))
        if broken in inputs:
            return True
        # A null or repeated join key leaves gaps or repeats in the other columns of the join.
        if cause.rule in _BROKEN_BY_JOINS and effect.rule in _BROKEN_BY_JOINS:
            keys = (key for node in {column.node for column in inputs} for key in self._join_keys(node))
            return any(broken in self._made_from(key) for key in keys)
        return False

    def feeds(self, cause: Place, node: str) -> bool:
        """Whether a column's bad values get to the node."""
        if cause.column_name is None or cause.rule in NOT_ABOUT_DATA or cause.node_id not in self.ancestors(node):
            return False
        return node in self._reach([ColumnId(cause.node_id, cause.column_name)], [])[0]

    def origin(self, failure: Failure, edited: set[str], warnings: set[tuple[str, str | None, str]]) -> Place:
        """Go up for as long as the bad values must have been there, and no test says that they were not.

        `edited` holds the nodes whose code changed since the check last passed.
        """
        if failure.column_name is None or failure.rule not in _OF_SINGLE_VALUES:
            return failure
        column = ColumnId(failure.node_id, failure.column_name)
        steps = ("pass_through", "rename") + (("transformation",) if failure.last_good_at else ())
        while len(edges := self._lineage.edges_into.get(column, [])) == 1:
            above = edges[0].source
            if (
                edges[0].kind not in steps
                or column.node in edited
                or self._is_unresolved(column)
                or (failure.rule == "not_null" and self._join_keys(column.node))
                or ((*above, failure.rule) not in warnings and self._is_watched(above, failure.rule))
            ):
                break
            column = above
        return Place(node_id=column.node, column_name=column.column, rule=failure.rule)

    def survey(self, incident: Incident) -> None:
        """Note what lies above and below the incident."""
        places = [incident, *incident.ongoing]
        columns = [ColumnId(place.node_id, place.column_name) for place in places if place.column_name]
        whole = [place.node_id for place in places if not place.column_name]
        reached, unsure = self._reach(columns, whole)
        incident.exposures = self._exposures_of(reached)
        incident.possible_exposures = [n for n in self._exposures_of(unsure) if n not in incident.exposures]
        if incident.column_name is None:
            incident.upstream_nodes = sorted(self._parents.get(incident.node_id, []))
            return
        first = incident.failures[0]
        inputs = self._made_from(ColumnId(first.node_id, first.column_name or ""))
        incident.upstream_nodes = sorted({column.node for column in inputs})
        tops = (c for c in inputs if c not in self._lineage.edges_into and c != incident.where)
        incident.comes_from = sorted(f"{label_of(top.node)}.{top.column}" for top in tops)

    def _reach(self, columns: list[ColumnId], whole: list[str]) -> tuple[set[str], set[str]]:
        """The nodes that are hurt, and those that may be, since their lineage is unresolved."""
        if not columns:
            return reachable(whole, self._children), set()
        hurt = {*columns, *self._lineage.downstream(columns)}
        # Where a bad value decides which rows there are, every column suffers.
        whole = whole + [use.node for column in hurt for use in self._uses.get(column, ())]
        nodes = {column.node for column in hurt}
        nodes_below = (child for node in nodes for child in self._children.get(node, ()))
        gaps = [child for child in nodes_below if child in self._unresolved]
        unknown = [c.node for c in columns if c.column not in self._lineage.columns.get(c.node, ())]
        return nodes | reachable(whole, self._children), reachable(gaps + unknown, self._children)

    def _exposures_of(self, nodes: set[str]) -> list[str]:
        return sorted(name for name, parents in self._exposures if not nodes.isdisjoint(parents))

    def _join_keys(self, node: str) -> list[ColumnId]:
        return [use.source for use in self._uses.get(node, ()) if use.clause == "join"]

    def _is_unresolved(self, column: ColumnId) -> bool:
        return not self._unresolved.get(column.node, set()).isdisjoint([None, column.column])

    def _is_watched(self, column: ColumnId, rule: str) -> bool:
        return not self._watched.isdisjoint([(column.node,), column, (*column, rule)])

    @cached_property
    def _lineage(self) -> Lineage:
        return self._trace()

    @cached_property
    def _exposures(self) -> list[tuple[str, list[str]]]:
        return [(row["name"], row["parents"]) for row in exposure_rows(self._manifest)]

    @cached_property
    def _uses(self) -> dict[ColumnId | str, list[Influence]]:
        """By the column that is used, and by the node that uses it."""
        uses: dict[ColumnId | str, list[Influence]] = {}
        for use in self._lineage.influences:
            uses.setdefault(use.source, []).append(use)
            uses.setdefault(use.node, []).append(use)
        return uses

    @cached_property
    def _unresolved(self) -> dict[str, set[str | None]]:
        columns: dict[str, set[str | None]] = {}
        for gap in self._lineage.unresolved:
            columns.setdefault(gap.node, set()).add(gap.column)
        return columns

    @cached_property
    def _watched(self) -> set[tuple[str, ...]]:
        """A contract test watches a whole node, a term's test a column, and any other test one rule of it."""
        watched: set[tuple[str, ...]] = set()
        for test in map(row_of_test, all_tests(self._manifest).values()):
            if test["is_vocab"] and test["rule"].startswith(("contract", "vocab_contract_")):
                watched.add((test["node_id"],))
            elif test["column_name"]:
                of_term = test["rule"].startswith("vocab_")
                watched.add((test["node_id"], test["column_name"], *([] if of_term else [test["rule"]])))
        return watched
