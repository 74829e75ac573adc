"""SARIF 2.1.0, for code scanning."""

from pathlib import Path
from urllib.parse import quote

from policies.engine.findings import Finding
from policies.engine.views import Document
from webhook import __version__
from webhook.cli.output.catalogue import Entry, catalogue
from webhook.cli.output.formats.json import dumps
from webhook.cli.output.report import Report, Result

_LEVELS = {"deny": "error", "warn": "warning"}
_BRACES = str.maketrans({"{": "{{", "}": "}}"})
_BRACKETS = str.maketrans({"\\": "\\\\", "[": "\\[", "]": "\\]"})


def render(report: Report) -> str:
    found = [(result, finding) for result in report.results for finding in result.decision.findings]
    reported = {finding.rule for _, finding in found}
    rules = [_rule(entry) for entry in catalogue(report.engine) if entry.id in reported and not entry.is_mutation]
    errors = [_message(f"{result.title}: {error}") for result in report.results for error in result.errors]
    invocation = {
        "executionSuccessful": not any(result.undecided for result in report.results),
        "toolExecutionNotifications": [{"level": "error", "message": error} for error in errors],
    }
    run = {
        "tool": {"driver": {"name": "usher", "version": __version__, "rules": rules}},
        "invocations": [invocation],
        "results": [_result(result, finding) for result, finding in found],
    }
    return dumps({"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]})


def _rule(entry: Entry) -> Document:
    return {
        "id": entry.id,
        "shortDescription": _message(entry.summary or entry.id),
        "defaultConfiguration": {"level": _LEVELS[entry.default]},
    }


def _result(result: Result, finding: Finding) -> Document:
    location: Document = {"logicalLocations": [{"fullyQualifiedName": result.title, "kind": "resource"}]}
    if result.path:
        location["physicalLocation"] = {
            "artifactLocation": {"uri": _uri(result.path)},
            "region": {"startLine": result.line_of(finding)},
        }
    return {
        "ruleId": finding.rule,
        "level": _LEVELS[finding.severity],
        "message": _message(result.describe(finding)),
        "locations": [location],
    }


def _message(text: str) -> Document:
    """Braces are placeholders in SARIF, and a pattern such as `rack[0-9](a|b)` would read as a link."""
    return {"text": (text.translate(_BRACKETS) if "](" in text else text).translate(_BRACES)}


def _uri(path: Path) -> str:
    return path.as_uri() if path.is_absolute() else quote(path.as_posix())
