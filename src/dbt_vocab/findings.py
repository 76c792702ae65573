"""What a command found, and what it could not check."""

from msgspec import Struct, field


class Finding(Struct, kw_only=True, omit_defaults=True):
    rule: str
    message: str
    model: str
    column: str | None
    severity: str
    file: str | None = None
    line: int | None = None
    suggestion: str | None = None


class Unchecked(Struct, omit_defaults=True):
    model: str
    reason: str
    columns: list[str] = field(default_factory=list)
    """Empty when the reason covers the whole model."""


class Report(Struct):
    findings: list[Finding] = field(default_factory=list)
    checked: int = 0
    """The number of columns."""
    unchecked: list[Unchecked] = field(default_factory=list)

    @property
    def failed(self) -> bool:
        return any(finding.severity == "error" for finding in self.findings)
