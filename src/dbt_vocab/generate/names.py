"""Names for generated tests and doc blocks, and users' text as Jinja strings."""

import hashlib
import json
import re

MAX_LENGTH = 50
"""Postgres allows 63 characters in the name of the table that --store-failures makes, and dbt adds to it."""


def short_name(text: str, unique_by: str | None = None) -> str:
    """The text if it is a short, plain identifier; else a part of it with a stable hash."""
    plain = re.sub(r"[^a-z0-9_]", "_", text.lower())
    if plain == text and len(plain) <= MAX_LENGTH and unique_by is None:
        return plain
    return f"{plain[: MAX_LENGTH - 9]}_{hashlib.sha256((unique_by or text).encode()).hexdigest()[:8]}"


def term_name(term: str) -> str:
    """The name of a term's generic test and of its doc block."""
    return short_name(f"vocab_{term}")


def jinja_string(text: str) -> str:
    return re.sub(r"[{}]", lambda brace: f"\\u{ord(brace[0]):04x}", json.dumps(text, ensure_ascii=False))
