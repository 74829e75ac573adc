"""For programs. Keys may be added, but none is removed or renamed."""

import json

import msgspec

from policies.engine.views import Document
from webhook.cli.output.report import Report, Result


def render(report: Report) -> str:
    document: Document = {"results": results_of(report)}
    if report.input_errors:
        document["errors"] = report.input_errors
    if report.expired_exceptions:
        document["expiredExceptions"] = [
            {"rules": each.rules, "namespaces": each.namespaces, "names": each.names}
            | {"until": each.until, "reason": each.reason}
            for each in report.expired_exceptions
        ]
    return dumps(document)


def results_of(report: Report) -> list[Document]:
    return [entry_of(result) for result in report.results]


def dumps(value: object) -> str:
    """Indented ASCII, which no terminal acts on. The standard library's own indenting is several times slower."""
    return msgspec.json.format(json.dumps(value, default=msgspec.to_builtins))


def entry_of(result: Result) -> Document:
    manifest, decision = result.manifest, result.decision
    return {
        "apiVersion": manifest.document["apiVersion"],
        "kind": manifest.kind_name,
        "namespace": manifest.key[0],
        "name": manifest.key[1],
        "operation": result.request.operation,
        "file": result.source and result.source.file,
        "verdict": decision.verdict,
        "findings": [
            msgspec.structs.asdict(finding) | {"line": result.line_of(finding)} for finding in decision.findings
        ],
        "facts": decision.facts,
        "unchecked": [{"rule": rule, "reason": reason} for rule, reason in dict.fromkeys(decision.unchecked)],
        "errors": result.errors,
        **({"builtBy": result.source.built_by} if result.source and result.source.built_by else {}),
    }
