"""Promises in words, and users' text made safe for dbt's docs."""

import re
from collections.abc import Iterable

from dbt_vocab.vocabulary.rules import Rule


def promise_in_words(rule: Rule) -> str:
    return rule.promise + (f" once a row is {rule.settling.text} old" if rule.settling else "")


def promises_in_words(rules: Iterable[Rule]) -> str:
    """Such as "integer; never null; at least 0"."""
    words = (promise_in_words(rule) + (" (a warning)" if rule.severity == "warn" else "") for rule in rules)
    return "; ".join(dict.fromkeys(words))


def inert(text: str) -> str:
    """The text as dbt must be given it for neither Jinja nor the docs site's HTML to act on it."""
    return no_jinja(no_html(text))


def no_html(text: str) -> str:
    return re.sub(r"<(?=[A-Za-z/!?])", "&lt;", text)


def no_jinja(text: str) -> str:
    return re.sub(r"\{(?=[{%#]|\Z)", "{{ '{' }}", text)
