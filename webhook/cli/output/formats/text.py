"""For people. Editors and terminals make a link of `file:line`."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from click import style

from policies.engine.findings import Finding
from policies.engine.manifest import Manifest
from policies.engine.text import counted, printable
from webhook.cli.output.report import Report, Result

COLOURS = {"deny": "red", "warn": "yellow", "allow": "green"}

# A rule with more findings than this gets a count, and only the first few are shown.
_MOST_FINDINGS = 5
_EXAMPLES = 3

_Found = tuple[Result, Finding]


def render(report: Report) -> str:
    warn = style("warn", fg=COLOURS["warn"], bold=True)
    lines = [*result_lines(report), *(f"{warn} {message}" for message in report.expiry_messages())]
    return "\n".join([*lines, *([""] if lines else []), style(report.summary(), bold=True)])


def result_lines(report: Report) -> list[str]:
    """The findings of all results, without the summary: denials first, and those of one rule together."""
    groups: defaultdict[tuple[str, str], list[_Found]] = defaultdict(list)
    for result in report.results:
        for finding in result.decision.findings:
            groups[finding.severity, finding.rule].append((result, finding))
    ordered = sorted(groups, key=lambda key: key[0] != "deny")
    return [line for key in ordered for line in _group_lines(groups[key], report.verbose)]


def _group_lines(group: Sequence[_Found], verbose: bool) -> Iterator[str]:
    if verbose or len(group) <= _MOST_FINDINGS:
        yield from (line for found in group for line in _lines(*found))
        return
    # One finding of each of several objects says more than several of one.
    first_of_each: dict[Manifest, _Found] = {}
    for result, finding in group:
        first_of_each.setdefault(result.manifest, (result, finding))
    examples = list(first_of_each.values())[:_EXAMPLES] if len(first_of_each) > 1 else group[:_EXAMPLES]
    yield from (line for found in examples for line in _lines(*found))
    rule = printable(group[0][1].rule)
    total = f"{len(group)} findings on {counted(len(first_of_each), 'object')} in all"
    yield style(f"... and {len(group) - len(examples)} more of {rule}: {total}; --verbose shows each", bold=True)


def finding_lines(result: Result) -> Iterator[str]:
    for finding in result.decision.findings:
        yield from _lines(result, finding)


def _lines(result: Result, finding: Finding) -> Iterator[str]:
    place = style(f"{printable(result.source.place(finding.field))}: ", bold=True) if result.source else ""
    severity = style(finding.severity, fg=COLOURS[finding.severity], bold=True)
    yield f"{place}{severity} {result.title} {style(f'[{printable(finding.rule)}]', dim=True)}{result.built_by}"
    yield f"    {finding.field}: {finding.message}" if finding.field else f"    {finding.message}"
