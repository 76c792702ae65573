"""The vocab dbt package that this distribution carries."""

from pathlib import Path

NAME = "vocab"


def bundled_package() -> Path:
    """Its folder: inside the wheel, or the root of a checkout."""
    installed = Path(__file__).parent.parent / "dbt_package"
    return installed if installed.is_dir() else Path(__file__).parents[3]
