"""Open, fold and close incidents as a run's verdicts come in."""

from datetime import datetime

from msgspec.structs import replace

from dbt_vocab.health.causes import NOT_ABOUT_DATA, Causes
from dbt_vocab.health.history import History
from dbt_vocab.health.incidents import Failure, Incident, Place, load_incidents, store_incidents
from dbt_vocab.health.verdicts import CONCLUSIVE, Verdict
from dbt_vocab.project.results import Run

MENDED, REMOVED, MERGED = "mended", "removed", "merged"
"""How a failure or an incident ends."""

_LAST_VERDICTS = f"""
select check_id, max(finished_at)
from (
    select run_id, test_id as check_id from fct_test where status in {CONCLUSIVE}
    union all select run_id, node_id from fct_execution where status in {(*CONCLUSIVE, "error")}
    union all select run_id, node_id from fct_freshness
) join dim_run using (run_id)
where on_all_rows and run_id != ?
group by check_id
"""


class Tracker:
    """For one run, whose facts are already in the history."""

    def __init__(self, history: History, causes: Causes, run: Run) -> None:
        self._history, self._causes, self._now = history, causes, run.finished_at
        self._incidents = load_incidents(history)
        self._checked_at: dict[str, datetime] = dict(history.rows(_LAST_VERDICTS, run.id))
        [(self._last_id,)] = history.rows("select coalesce(max(incident_id), 0) from fct_incident")

    def apply(self, verdicts: list[Verdict], checks: set[str]) -> list[Incident]:
        """`checks` are those that the project still has. Returns the incidents that were or are now open."""
        by_check: dict[str, list[Failure]] = {}
        for failure in (failure for incident in self._incidents for failure in incident.ongoing):
            by_check.setdefault(failure.check_id, []).append(failure)
            if failure.check_id not in checks:
                failure.ended_at, failure.outcome = self._now, REMOVED
        # A run that is recorded late must not undo what a newer one has said.
        verdicts = [v for v in verdicts if self._checked_at.get(v.result.unique_id, self._now) <= self._now]
        new = [
            (failure, self._checked_at.get(failure.check_id))
            for verdict in verdicts
            for failure in self._compare(verdict, by_check.get(verdict.result.unique_id, []))
        ]
        retested = {verdict.result.unique_id for verdict in verdicts if verdict.complete}
        built = {v.node_id for v in verdicts if not v.result.is_test and v.result.status == "success"}
        for incident in self._incidents:
            new += [(failure, incident.last_good_at) for failure in self._outlived(incident, retested, built)]
        # A node has more ancestors than any of its ancestors has, so causes come before their effects.
        for failure, last_good in sorted(new, key=lambda pair: len(self._causes.ancestors(pair[0].node_id))):
            self._place(failure, last_good)
        for incident in self._open:
            self._settle(incident)
        store_incidents(self._history, self._incidents)
        return self._incidents

    @property
    def _open(self) -> list[Incident]:
        return [incident for incident in self._incidents if not incident.closed_at]

    def _compare(self, verdict: Verdict, known: list[Failure]) -> list[Failure]:
        """Bring a check's known failures up to date, and return its new ones."""
        found = {
            (fault.column_name, fault.rule): fault
            for fault in sorted(verdict.faults, key=lambda fault: fault.severity == "error")
            if fault.severity == "error" or fault.rule not in NOT_ABOUT_DATA
        }
        unchecked = {fault.column_name for fault in verdict.faults if fault.rule == "unchecked"}
        for failure in known:
            if fault := found.pop((failure.column_name, failure.rule), None):
                failure.severity, failure.n_failing, failure.message = fault[3:]
            elif verdict.complete and unchecked.isdisjoint([None, failure.column_name]):
                failure.ended_at, failure.outcome = self._now, MENDED
        if known and not verdict.complete and verdict.result.status in CONCLUSIVE:
            return []  # It still fails, though its findings are lost.
        check = verdict.result.unique_id
        return [Failure(check_id=check, began_at=self._now, **fault._asdict()) for fault in found.values()]

    def _outlived(self, incident: Incident, retested: set[str], built: set[str]) -> list[Failure]:
        """What still fails after the cause was mended and the table was built again has a cause of its own."""
        at_origin = [failure for failure in incident.failures if failure.where == incident.where]
        if not at_origin or any(failure.outcome != MENDED for failure in at_origin):
            return []
        mended_at = max(failure.ended_at or self._now for failure in at_origin)
        if not any(
            failure.check_id in retested
            and (failure.node_id in built or self._checked_at.get(failure.node_id, datetime.min) >= mended_at)
            for failure in incident.ongoing
        ):
            return []
        return self._hand_over(incident, MENDED)

    def _hand_over(self, incident: Incident, outcome: str) -> list[Failure]:
        """Close the incident, and return its ongoing failures for others to take."""
        moved = [replace(failure) for failure in incident.ongoing]
        for failure in incident.ongoing:
            failure.ended_at, failure.outcome = self._now, MERGED
        incident.closed_at, incident.outcome = self._now, outcome
        return moved

    def _place(self, failure: Failure, last_good: datetime | None) -> None:
        for incident in self._open:
            if any(self._causes.explains(cause, failure) for cause in _causes_in(incident, failure)):
                incident.failures.append(failure)
                return
        origin = self._causes.origin(failure, self._edited_since(last_good) if last_good else None)
        # An incident further down was this fault all along, unless this check has passed since it opened.
        below = [
            incident
            for incident in self._open
            if (not last_good or last_good < incident.opened_at)
            and incident.ongoing
            and any(self._causes.explains(origin, place) for place in (incident, incident.failures[0]))
        ]
        place = {"node_id": origin.node_id, "column_name": origin.column_name, "rule": origin.rule}
        if below:
            merged = [moved for other in below[1:] for moved in self._hand_over(other, MERGED)]
            failures = [failure, *below[0].failures, *merged]
            self._incidents[self._incidents.index(below[0])] = replace(below[0], failures=failures, **place)
            return
        self._last_id += 1
        self._incidents.append(
            Incident(
                incident_id=self._last_id,
                node_id=origin.node_id,
                column_name=origin.column_name,
                rule=origin.rule,
                severity=failure.severity,
                opened_at=self._now,
                last_good_at=last_good,
                failures=[failure],
            )
        )

    def _edited_since(self, moment: datetime) -> set[str]:
        edits = self._history.rows("select node_id from fct_code_version where seen_at > ?", moment)
        return {node for (node,) in edits}

    def _settle(self, incident: Incident) -> None:
        if incident.ongoing:
            incident.severity = min(failure.severity for failure in incident.ongoing)  # "error" sorts first.
            self._causes.survey(incident)
        else:
            removed = incident.failures[0].outcome == REMOVED
            incident.closed_at, incident.outcome = self._now, REMOVED if removed else MENDED


def _causes_in(incident: Incident, new: Failure) -> list[Place]:
    """What is still broken in the incident. A column that trades one fault for another was never mended."""
    first = incident.failures[0]
    origin_is_broken = not first.ended_at or (new.column_name and first.where == new.where)
    return [incident, first] if origin_is_broken else [*incident.ongoing]
