"""For people. Editors and terminals make a link of `file:line`."""

from collections.abc import Iterator

from click import style

from policies.engine.text import printable
from webhook.cli.output.report import Report, Result

COLOURS = {"deny": "red", "warn": "yellow", "allow": "green"}


def render(report: Report) -> str:
    lines = result_lines(report)
    return "\n".join([*lines, *([""] if lines else []), style(report.summary(), bold=True)])


def result_lines(report: Report) -> list[str]:
    """The findings of all results, without the summary."""
    return [line for result in report.results for line in finding_lines(result)]


def finding_lines(result: Result) -> Iterator[str]:
    for finding in result.decision.findings:
        place = style(f"{printable(result.source.place(finding.field))}: ", bold=True) if result.source else ""
        severity = style(finding.severity, fg=COLOURS[finding.severity], bold=True)
        yield f"{place}{severity} {result.title} {style(f'[{printable(finding.rule)}]', dim=True)}"
        yield f"    {finding.field}: {finding.message}" if finding.field else f"    {finding.message}"
