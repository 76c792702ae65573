"""A column's description, made from the terms in its name.

It ends in a checksum of itself, such as `[vocab 3fa9c1]`. That tells generated text from a person's,
whichever vocabulary it was made from: any edit but re-wrapping breaks the checksum.
"""

import hashlib
import re
from collections.abc import Collection

from dbt_vocab.vocabulary.contract import Column, promised_rules
from dbt_vocab.vocabulary.model import Vocabulary
from dbt_vocab.vocabulary.prose import inert, promises_in_words

_SIGNED = re.compile(r"(.*) \[vocab ([0-9a-f]{6})\]")


def meaning(vocabulary: Vocabulary, column: Column) -> str:
    """Such as "n: A count. trip: One ride." Empty if no term of the name has a description."""
    reading = vocabulary.read(column.path[-1])
    parts = [(term.name, term.spec.description) for term in reading.terms]
    held = (c for c in vocabulary.combinations if c.rules[0] in reading.rules)
    parts += [(combination.rules[0].origin, combination.spec.description) for combination in held]
    return " ".join(_sentence(f"{name}: {text}") for name, text in parts if text.strip())


def describe(vocabulary: Vocabulary, model: str, column: Column, baselined: Collection[str] = ()) -> str:
    """The value of the column's `description:` in dbt's YAML; empty if its name says nothing.

    It leaves out what the column is not held to: excused rules, and the rule ids in `baselined`.
    """
    rules = [rule for rule in promised_rules(vocabulary, model, column) if rule.id not in baselined]
    promises = f"Promises: {promises_in_words(rules)}." if rules else ""
    text = inert(_one_line(f"{meaning(vocabulary, column)} {promises}"))
    return text and f"{text} [vocab {_checksum(text)}]"


def is_generated(description: str | None) -> bool:
    """Whether this is unedited text from `describe`, as YAML holds it or as dbt's manifest does."""
    found = _SIGNED.fullmatch(_one_line(description or ""))
    # dbt renders away what `inert` added, so the manifest's text needs it once more.
    return found is not None and found[2] in (_checksum(found[1]), _checksum(inert(found[1])))


def _sentence(text: str) -> str:
    return _one_line(text) + ("" if text.rstrip().endswith((".", "?", "!")) else ".")


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _checksum(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:6]
