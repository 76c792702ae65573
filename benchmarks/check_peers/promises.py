"""The benchmark's table and rules, which each peer restates in its own terms."""

import json

COLOURS = ["red", "green", "blue", "amber"]
KINDS = {
    "id": {"type": "integer", "not_null": True},
    "n": {"type": "integer", "not_null": True, "min": 0},
    "ind": {"type": "integer", "not_null": True, "values": [0, 1]},
    "amt": {"type": "float"},
    "prop": {"type": "float", "min": 0, "max": 1},
    "dt": {"type": "date", "not_null": True},
    "cat": {"type": "string", "values": COLOURS},
    "nm": {"type": "string"},
}
COLUMNS = {f"{kind}_{letter}": promises for letter in "abcde" for kind, promises in KINDS.items()}


def report(columns):
    """Print the columns that fail, in the shape of vocab's JSON."""
    print(json.dumps({"findings": [{"column": column} for column in sorted(set(columns))]}))
