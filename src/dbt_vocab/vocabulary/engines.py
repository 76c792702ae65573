"""All that differs between warehouses. A new engine is one more row of ENGINES."""

from typing import Literal

from msgspec import Struct

COLUMN = "\x00"
"""Stands for the column in a SQL template. No user's text can hold it, so none is mistaken for it."""


class Engine(Struct, frozen=True, kw_only=True):
    quote: str = '"'
    escaped_quote: str = '""'
    backslash_escapes: bool = False
    """Whether a backslash in a string literal starts an escape."""
    folds_upper: bool = False
    """Whether unquoted names are upper case and quoted ones are compared exactly."""
    string_type: str = "varchar"
    is_nan: str = "{column} <> {column}"
    nan_families: tuple[str, ...] = ("float",)
    regex_match: str | None = None
    whole_value: str = "^(?:{regex})$"
    posix_regex: bool = False
    hours_ago: str = "current_timestamp - interval '{hours}' hour"
    as_instant: str = "{column}"
    rows: Literal["values", "unnest", "union"] = "values"
    """How a select of constant rows is written."""
    plan: Literal["prove", "filter", "scan"] = "scan"
    """How broken rows are counted; see docs/engines.md."""
    max_checks: int = 1000
    """Checks per query, which keeps it inside the engine's limit on output columns."""
    max_characters: int = 400_000
    """Predicate text per query, which keeps it inside the engine's limit on statement size."""

    def identifier(self, name: str) -> str:
        text = name.replace("\\", "\\\\") if "\\" in self.escaped_quote else name
        return self.quote + text.replace(self.quote, self.escaped_quote) + self.quote

    def literal(self, text: str) -> str:
        if self.backslash_escapes:
            return "'" + text.replace("\\", "\\\\").replace("'", "\\'").replace("\n", "\\n") + "'"
        return "'" + text.replace("'", "''") + "'"

    def matches(self, column: str, regex: str) -> str | None:
        """SQL that is true where the whole value matches, or None if the engine has no known way."""
        if self.regex_match is None:
            return None
        whole = self.whole_value.format(regex=regex)
        return self.regex_match.format(column=column, regex=self.literal(whole))

    def settled(self, hours: int) -> str:
        """A template over the row's time that is true for old enough rows, and rows of unknown age."""
        instant = self.as_instant.format(column=COLUMN)
        return f"({COLUMN} is null or {instant} <= {self.hours_ago.format(hours=hours)})"


_SPARK = Engine(
    quote="`",
    escaped_quote="``",
    backslash_escapes=True,
    string_type="string",
    is_nan="isnan({column})",
    regex_match="{column} rlike {regex}",
    whole_value=r"\A(?:{regex})\z",
)

ENGINES: dict[str, Engine] = {
    "default": Engine(rows="union"),
    "duckdb": Engine(
        is_nan="isnan({column})",
        regex_match="regexp_full_match({column}, {regex})",
        whole_value="{regex}",
        plan="prove",
        max_checks=250,
    ),
    "postgres": Engine(
        string_type="text",
        is_nan="{column} = 'NaN'",
        nan_families=("float", "decimal"),
        regex_match="{column} ~ {regex}",
        plan="filter",
    ),
    "spark": _SPARK,
    "databricks": _SPARK,
    "trino": Engine(
        is_nan="is_nan({column})",
        regex_match="regexp_like({column}, {regex})",
        whole_value=r"\A(?:{regex})\z",
        max_checks=250,
    ),
    "snowflake": Engine(
        backslash_escapes=True,
        folds_upper=True,
        is_nan="{column} = 'NaN'",
        regex_match="regexp_like({column}, {regex})",
        whole_value="({regex})",
        posix_regex=True,
        hours_ago="dateadd(hour, -{hours}, current_timestamp())",
    ),
    "bigquery": Engine(
        quote="`",
        escaped_quote="\\`",
        backslash_escapes=True,
        string_type="string",
        is_nan="is_nan({column})",
        regex_match="regexp_contains({column}, {regex})",
        hours_ago="timestamp_sub(current_timestamp(), interval {hours} hour)",
        as_instant="cast({column} as timestamp)",
        rows="unnest",
        max_checks=5000,
    ),
    "redshift": Engine(
        backslash_escapes=True,
        string_type="varchar(65535)",
        is_nan="{column} = 'NaN'",
        regex_match="{column} ~ {regex}",
        whole_value="^({regex})$",
        posix_regex=True,
        hours_ago="dateadd(hour, -{hours}, getdate())",
        rows="union",
    ),
}
