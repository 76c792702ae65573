"""Check data files and data frames against a vocabulary, with no dbt."""

from dbt_vocab.check.api import check, columns_of
from dbt_vocab.check.table import DataFinding, TextFormat

__all__ = ["DataFinding", "TextFormat", "check", "columns_of"]
