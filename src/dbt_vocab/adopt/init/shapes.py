"""The shapes that a project's names have."""

import re

from dbt_vocab.adopt.init.affixes import Affixes
from dbt_vocab.adopt.survey import Name

HABIT = 0.02
"""The share of columns from which an oddity of spelling is the project's habit, and no fault."""


# A double underscore is no separator of {word+}, so names that have one need shapes of their own.
_DOUBLED = {
    "flag": ["{flag}_{word+}__{word+}", "{word+}__{flag}_{word+}"],
    "prefix": ["{prefix}_{word+}__{word+}"],
    "suffix": ["{word+}__{suffix}", "{word+}__{word+}_{suffix}"],
}


def shapes_for(names: list[Name], affixes: Affixes, has_entities: bool) -> list[str]:
    """Those with a marker come first, since the first shape that fits decides which terms a name holds."""

    def style(entity: str) -> list[str]:
        rest = entity + "{word*}"
        marked = {
            "flag": (f"{rest}_" if affixes.mid_name_flags else "") + "{flag}_{word+}",
            "prefix": "{prefix}_" + rest,
            "suffix": rest + "_{suffix}" + ("_{number?}" if affixes.numbered else ""),
        }
        return [*(marked[level] for level in affixes.levels), entity + "{word+}"]

    shapes = style("{entity?}_" if has_entities else "")
    if any(name.text.startswith("_") for name in names):
        shapes += [f"_{shape}" for shape in style("")]
    if is_habit(names, r"[^_]__[^_]"):
        shapes += [*(shape for level in affixes.levels for shape in _DOUBLED[level]), "{word+}__{word+}"]
    return shapes


def is_habit(names: list[Name], regex: str) -> bool:
    pattern = re.compile(regex)
    columns = sum(len(name.uses) for name in names if pattern.search(name.text))
    return columns >= HABIT * sum(len(name.uses) for name in names)


def mixes_case(names: list[Name]) -> bool:
    return is_habit(names, r"[a-z].*[A-Z]|[A-Z].*[a-z]")
