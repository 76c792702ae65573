"""The one error that users see: a place, a problem and a fix."""

from collections.abc import Iterable


class VocabError(Exception):
    """Input that the user can mend. The CLI prints it without a traceback and exits 2."""

    def __init__(self, problem: str, place: object = None) -> None:
        super().__init__(f"{place}: {problem}" if place else problem)


def suggest(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the closest known word, or else lists the first few."""
    from difflib import get_close_matches

    choices = list(known)
    close = get_close_matches(word.lower()[:100], choices, n=1) or [
        choice for choice in choices if len(choice) > 2 and word.lower().startswith(choice)
    ]
    if close:
        return f'Did you mean "{close[0]}"?'
    if not choices:
        return "There are none to choose from."
    return f"Choose from: {', '.join(choices[:20])}{', ...' if len(choices) > 20 else ''}."
