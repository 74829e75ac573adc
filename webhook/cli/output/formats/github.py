"""GitHub Actions workflow commands, which become annotations on a pull request."""

from policies.engine.findings import Finding
from policies.engine.text import printable
from webhook.cli.output.report import Report, Result

_COMMANDS = {"deny": "error", "warn": "warning"}
# Line breaks need no code: all text is made printable first.
_IN_MESSAGE = str.maketrans({"%": "%25"})
_IN_PROPERTY = str.maketrans({"%": "%25", ":": "%3A", ",": "%2C"})


def render(report: Report) -> str:
    lines = [_annotation(result, finding) for result in report.results for finding in result.decision.findings]
    lines += (f"::warning::{message.translate(_IN_MESSAGE)}" for message in report.expiry_messages())
    lines += (f"::error::{printable(error).translate(_IN_MESSAGE)}" for error in report.input_errors)
    return "\n".join([*lines, report.summary()])


def _annotation(result: Result, finding: Finding) -> str:
    place = {"file": result.path.as_posix(), "line": str(result.line_of(finding))} if result.path else {}
    properties = ",".join(
        f"{name}={printable(value).translate(_IN_PROPERTY)}"
        for name, value in (place | {"title": finding.rule}).items()
    )
    return f"::{_COMMANDS[finding.severity]} {properties}::{result.describe(finding).translate(_IN_MESSAGE)}"
