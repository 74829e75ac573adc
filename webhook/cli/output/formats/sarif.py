"""SARIF 2.1.0, for code scanning."""

from pathlib import Path
from urllib.parse import quote

from policies.engine.findings import Finding
from policies.engine.text import printable
from policies.engine.views import Document
from webhook import __version__
from webhook.cli.inputs.reading import name_of
from webhook.cli.output.catalogue import CatalogueEntry, catalogue
from webhook.cli.output.formats.json import dumps
from webhook.cli.output.report import Report, Result, repository_path

_LEVELS = {"deny": "error", "warn": "warning"}
_BRACES = str.maketrans({"{": "{{", "}": "}}"})
_BRACKETS = str.maketrans({"\\": "\\\\", "[": "\\[", "]": "\\]"})


def render(report: Report) -> str:
    found = [(result, finding) for result in report.results for finding in result.decision.findings]
    reported = {finding.rule for _, finding in found}
    rules = [_rule(entry) for entry in catalogue(report.engine) if entry.id in reported and not entry.is_mutation]
    errors = [f"{result.title}: {error}" for result in report.results for error in result.errors]
    errors += map(printable, report.input_errors)
    invocation = {
        "executionSuccessful": not (report.input_errors or any(result.undecided for result in report.results)),
        "toolExecutionNotifications": [{"level": "error", "message": _message(error)} for error in errors],
        "toolConfigurationNotifications": [
            {"level": "warning", "message": _message(message)} for message in report.expiry_messages()
        ],
    }
    run = {
        "tool": {"driver": {"name": "usher", "version": __version__, "rules": rules}},
        "invocations": [invocation],
        "results": [_result(result, finding, report) for result, finding in found],
    }
    return dumps({"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]})


def _rule(entry: CatalogueEntry) -> Document:
    summary = entry.summary or entry.id
    upstream = f"Without usher it is caught by: {entry.upstream}." if entry.upstream else ""
    advice = (
        f"Each finding says what to write instead. `usher rules {entry.id}` describes the rule, "
        "and `rules` or `exceptions` in usher's configuration lower it."
    )
    return {
        "id": entry.id,
        "shortDescription": _message(summary),
        "fullDescription": _message(f"{summary} {upstream}".strip()),
        "help": _message(f"{summary} {advice}"),
        "defaultConfiguration": {"level": _LEVELS[entry.default]},
    }


def _path(result: Result, report: Report) -> Path:
    """GitHub refuses a result without a file, so an object that has none gets the nearest thing."""
    if result.path:
        return result.path
    if result.source:
        return Path("stdin")
    snapshots = [path for path in report.options.state if str(path) != "-" and not report.options.cluster]
    return (
        repository_path(name_of(snapshots[0]))
        if snapshots
        else Path("cluster", printable(result.manifest.identity.path))
    )


def _result(result: Result, finding: Finding, report: Report) -> Document:
    location = {
        "logicalLocations": [{"fullyQualifiedName": result.title, "kind": "resource"}],
        "physicalLocation": {
            "artifactLocation": {"uri": _uri(_path(result, report))},
            "region": {"startLine": result.line_of(finding) or 1},
        },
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
