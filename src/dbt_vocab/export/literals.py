"""The values in rules, as JSON and YAML hold them."""

from datetime import date, timedelta
from decimal import Decimal
from typing import Any, NamedTuple

from dbt_vocab.vocabulary.rules import Bound, Max, Values


class Limit(NamedTuple):
    value: Any
    inclusive: bool = True


def plain(value: Any) -> Any:
    if isinstance(value, Decimal):
        return int(value) if value == int(value) else float(value)
    return value.isoformat() if isinstance(value, date) else value


def filled(entry: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in entry.items() if value}


def listed(rule: Values, family: str | None) -> list[Any]:
    return list(dict.fromkeys(map(plain, rule.typed(family or "string"))))


def limit(rule: Bound, family: str | None) -> Limit:
    """A date bounds the day of a timestamp, so the whole of the last day is allowed."""
    if family != "timestamp" or not isinstance(rule.bound, date):
        return Limit(plain(rule.bound))
    if not isinstance(rule, Max):
        return Limit(f"{rule.bound}T00:00:00")
    if rule.bound == date.max:
        return Limit(f"{rule.bound}T23:59:59.999999")
    return Limit(f"{rule.bound + timedelta(days=1)}T00:00:00", inclusive=False)
