"""Words that the alerts and the page share."""


def some(items: list[str], most: int, separator: str = ", ") -> str:
    """The first few, and the number of the others."""
    return separator.join(items[:most]) + (f" and {len(items) - most:,} more" if len(items) > most else "")
