"""`vocab export`: a table's promises in the format of another tool."""

from pathlib import Path

FORMATS = sorted(
    path.stem.replace("_", "-") for path in (Path(__file__).parent / "formats").glob("[a-z]*.py")
)
